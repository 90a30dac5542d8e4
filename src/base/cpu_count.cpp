#include "base/cpu_count.h"

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

#include "base/limits.h"
#include "base/text.h"

namespace exrink {
namespace {

namespace fs = std::filesystem;

/// One group's own quota. Version 2 writes "QUOTA PERIOD" or "max PERIOD"; version 1 has two files, and -1 for none.
std::optional<int> read_quota(const fs::path& group) {
  int64_t quota = 0;
  int64_t period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::min<int64_t>((quota - 1) / period + 1, limits::kThreads));
}

}  // namespace

std::optional<int> read_cgroup_cpu_limit(const fs::path& root) {
  std::optional<int> least;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {  // Each is NUMBER:CONTROLLERS:PATH.
    const std::vector<std::string> fields = split(line, ':');
    if (fields.size() < 3 || !(fields[1].empty() || std::ranges::count(split(fields[1], ','), "cpu") > 0)) continue;
    // A container may see its own group as the top one, so every level of the path is tried.
    for (fs::path group = line.substr(fields[0].size() + fields[1].size() + 2);; group = group.parent_path()) {
      const auto quota = read_quota(root / "sys/fs/cgroup" / fields[1] / group.relative_path());
      if (quota && (!least || *quota < *least)) least = quota;
      if (!group.has_relative_path()) break;
    }
  }
  return least;
}

int get_default_thread_count() {
  cpu_set_t allowed;
  const int cpus = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? CPU_COUNT(&allowed)
                       : static_cast<int>(std::thread::hardware_concurrency());
  return std::clamp(cpus, 1, read_cgroup_cpu_limit("/").value_or(limits::kThreads));
}

}  // namespace exrink
