#pragma once

#include <filesystem>
#include <optional>

namespace exrink {

/// The CPUs, rounded up, that the tightest cgroup quota over this process allows. `root` is where /proc and /sys lie.
std::optional<int> read_cgroup_cpu_limit(const std::filesystem::path& root);

/// The CPUs that affinity and cgroup quota allow.
int get_default_thread_count();

}  // namespace exrink
