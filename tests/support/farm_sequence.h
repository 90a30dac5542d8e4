#pragma once

#include <map>
#include <string>

#include "support/exr_image.h"
#include "support/sandbox.h"

/// Small sequences for end-to-end tests.
namespace exrink::test {

/// Returns the beauty, depth, normal and ID of two boxes in front of a wall. One box moves, so all frames differ.
Part make_moving_boxes(int frame, int width = 96, int height = 72);

/// Writes frames 1 to `count` as in/shot.####.exr, with a modification time one hour ago.
void write_sequence(const Sandbox& sandbox, int count, int width = 96, int height = 72);

/// Maps the name of each file in `directory`, including hidden files, to its digest. Empty if `directory` does not
/// exist.
std::map<std::string, std::string> compute_directory_digests(const Sandbox& sandbox, const std::string& directory);

/// Returns the number of occurrences of `substring` in `text`.
int count_occurrences(const std::string& text, const std::string& substring);

/// Returns the value of the environment variable `variable`, which scripts/stress sets, or `default_count`.
int get_iteration_count(const char* variable, int default_count);

}  // namespace exrink::test
