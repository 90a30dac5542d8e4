#include "support/sandbox.h"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include "base/text.h"

namespace exrink::test {

Sandbox::Sandbox() {
  std::string name = (std::filesystem::temp_directory_path() / "exrink-test-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  directory_ = std::filesystem::path(name) / "work";
  std::filesystem::create_directory(directory_);
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  std::filesystem::remove_all(directory_.parent_path(), ignored);
}

CommandResult Sandbox::run_shell(const std::string& command) const {
  const std::string script = "cd " + quote_for_shell(directory_.string()) +
                             " && EXRINK=" + quote_for_shell(EXRINK_PROGRAM) +
                             " && export EXRINK EXRINK_PIPELINE=checked && {\n" + command + "\n} >../out 2>../err";
  const int status = std::system(script.c_str());  // NOLINT(cert-env33-c, concurrency-mt-unsafe)
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read("../out"), read("../err")};
}

std::string Sandbox::read(const std::string& name) const {
  std::ostringstream bytes;
  bytes << std::ifstream(directory_ / name, std::ios::binary).rdbuf();
  return bytes.str();
}

void Sandbox::write(const std::string& name, const std::string& bytes) const {
  std::filesystem::create_directories((directory_ / name).parent_path());
  std::ofstream(directory_ / name, std::ios::binary) << bytes;
}

}  // namespace exrink::test
