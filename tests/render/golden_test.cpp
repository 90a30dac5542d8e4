// Regression hashes. They prove only that no pixel changed; other tests check that the pixels are right.
// After an intended change, run the test with EXRINK_UPDATE_HASHES=1 and review the diff of golden_hashes.txt.

#include <doctest/doctest.h>

#include <cstdlib>
#include <format>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "support/draw_checks.h"
#include "support/golden_jobs.h"

namespace exrink::test {
namespace {

constexpr const char* kHashFile = EXRINK_SOURCE_DIR "/tests/render/golden_hashes.txt";
using Hashes = std::map<std::string, std::string>;

Hashes parse_hashes(std::istream&& lines) {
  Hashes hashes;
  for (std::string hash, name; lines >> hash >> name;) hashes[name] += hash;
  return hashes;
}

/// The SHA-1 of each image's pixels as OpenImageIO decodes them, and of each SVG without its fingerprint.
Hashes hash_outputs(const Sandbox& sandbox) {
  const CommandResult result = run_checked(sandbox, R"(set -e; cd out
    iinfo -a --hash *.exr *.png *.jpg *.tif | awk '/^[^ ]/ { name = $1 } /SHA-1/ { print $NF, name }'
    sed -i '/<metadata>/d' *.svg
    sha1sum *.svg)");
  return parse_hashes(std::istringstream(result.out));
}

void check_golden_hashes(const std::string& pipeline_mode) {
  const Sandbox sandbox;
  write_golden_inputs(sandbox);
  const std::vector<GoldenJob> jobs = get_golden_jobs();
  for (const GoldenJob& job : jobs)
    run_checked(sandbox, std::format("set -f; EXRINK_PIPELINE={} \"$EXRINK\" draw {} -o out/{} {}", pipeline_mode,
                                     job.input, job.output, job.arguments));
  const Hashes actual = hash_outputs(sandbox);
  REQUIRE(actual.size() == jobs.size());

  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  if (std::getenv("EXRINK_UPDATE_HASHES") != nullptr && pipeline_mode == "streaming") {
    std::ofstream file(kHashFile);
    for (const auto& [name, hash] : actual) file << hash << ' ' << name << '\n';
  }
  Hashes expected = parse_hashes(std::ifstream(kHashFile));
  CHECK(expected.size() == actual.size());
  for (const auto& [name, hash] : actual) CHECK_MESSAGE(hash == expected[name], name);
}

TEST_CASE("every look, method and output format gives its recorded pixels") { check_golden_hashes("streaming"); }

TEST_CASE("no stage accesses a row outside its declared border") { check_golden_hashes("checked"); }

TEST_CASE("a whole-frame run in shuffled order gives the same pixels") { check_golden_hashes("whole-frame"); }

}  // namespace
}  // namespace exrink::test
