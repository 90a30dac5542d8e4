#pragma once

#include <filesystem>
#include <string>

namespace exrink::test {

struct CommandResult {
  int exit_code = 0;
  std::string out;
  std::string err;

  /// Whether standard error contains `text`.
  [[nodiscard]] bool stderr_contains(const std::string& text) const { return err.contains(text); }
};

/// A temporary working directory for commands, removed by the destructor.
class Sandbox {
 public:
  Sandbox();
  ~Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  [[nodiscard]] std::string path(const std::string& name) const { return (directory_ / name).string(); }
  /// Runs `command` in `sh`, with `$EXRINK` set to the program and row access checks enabled.
  CommandResult run_shell(const std::string& command) const;
  /// Runs the program with arguments as a shell would split them.
  CommandResult run_exrink(const std::string& arguments) const { return run_shell("\"$EXRINK\" " + arguments); }

  [[nodiscard]] std::string read(const std::string& name) const;
  void write(const std::string& name, const std::string& bytes) const;
  [[nodiscard]] bool exists(const std::string& name) const { return std::filesystem::exists(directory_ / name); }

 private:
  std::filesystem::path directory_;
};

}  // namespace exrink::test
