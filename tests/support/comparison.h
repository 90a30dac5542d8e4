#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <string>
#include <vector>

#include "support/exr_image.h"
#include "support/sandbox.h"

/// The fixture of the `exrink compare` tests.
namespace exrink::test {

class CompareFixture : public Sandbox {
 public:
  /// Writes an EXR, and the directories that it needs.
  void write_image(const std::string& name, const std::vector<Part>& parts) const {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    write_exr(path(name), parts);
  }

  /// Writes golden.exr and test.exr, and compares them.
  [[nodiscard]] CommandResult compare_parts(const std::vector<Part>& golden, const std::vector<Part>& test,
                                            const std::string& options = "") const {
    write_image("golden.exr", golden);
    write_image("test.exr", test);
    return run_exrink("compare golden.exr test.exr " + options);
  }

  /// 100 by 100 pixels of half R, G and B, from 0 to 1.
  static Part make_gradient() {
    Part part(100, 100);
    part.add("R", [](int x, int) { return static_cast<float>(x) / 128; }, Imf::HALF);
    part.add("G", [](int, int y) { return static_cast<float>(y) / 128; }, Imf::HALF);
    return part.add("B", [](int, int) { return 0.25F; }, Imf::HALF);
  }

  /// Returns `part` with G at (`x`, `y`) set to `green`.
  static Part replace_green(Part part, int x, int y, float green) {
    part.channels["G"].values[y * part.window().width() + x] = green;
    return part;
  }

  static bool contains(const std::string& text, const std::string& substring) { return text.contains(substring); }
  static nlohmann::json parse_first_image(const CommandResult& result) {
    return nlohmann::json::parse(result.out)["images"][0];
  }
};

}  // namespace exrink::test
