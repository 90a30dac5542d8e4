#pragma once

#include <string>
#include <vector>

#include "support/exr_image.h"
#include "support/sandbox.h"

namespace exrink::test {

/// Runs the shell command `command`, requires exit code 0, and returns the result.
CommandResult run_checked(const Sandbox& sandbox, const std::string& command);

/// Runs `draw ARGUMENTS -o out.exr`, which must succeed, and returns the first part of the output.
Part draw_exr(const Sandbox& sandbox, const std::string& arguments);

/// Checks that `draw ARGUMENTS -o refused.exr` exits with `exit_code`, prints each of `substrings` to standard error
/// and creates no file.
void check_draw_fails(const Sandbox& sandbox, const std::string& arguments, int exit_code,
                      const std::vector<std::string>& substrings);

/// Checks that `draw ARGUMENTS` succeeds and prints each of `substrings` to standard error, and that it fails under
/// `--strict`.
void check_draw_warns(const Sandbox& sandbox, const std::string& arguments, const std::vector<std::string>& substrings);

/// Describes the first value of `expected` that `actual` does not match within `tolerance`; empty if there is none.
/// With no tolerance, the bits must be equal.
std::string find_first_mismatch(const Part& actual, const Part& expected, float tolerance = 0);

/// Returns the number of pixels whose alpha is above 0.
int count_inked_pixels(const Part& ink);

}  // namespace exrink::test
