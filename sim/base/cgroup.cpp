// The quota of processor time and the limit on memory, neither of which hwloc reads.
//
// Cgroups form trees: one in version 2, and one for each list of controllers in version 1.
// /proc/self/cgroup names the process's group in each, as in `4:memory:/slurm/job_7`. A mount shows
// a tree, or in a container one branch of it, as folders. A limit on any group from the mount down
// to the process's own holds for the process.
#include <algorithm>
#include <fstream>
#include <sstream>

#include "base/computer.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

/// Where a group has no limit, its file is absent or says `max` or -1.
void tighten(CgroupLimits& limits, const fs::path& group) {
  for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
    if (std::uint64_t bytes = 0; std::ifstream(group / file) >> bytes) {
      limits.memory_bytes = std::min(limits.memory_bytes, bytes);
    }
  }
  std::int64_t quota = 0;
  std::int64_t period = 0;
  std::ifstream(group / "cpu.max") >> quota >> period;
  std::ifstream(group / "cpu.cfs_quota_us") >> quota;
  std::ifstream(group / "cpu.cfs_period_us") >> period;
  if (quota <= 0 || period <= 0) return;
  limits.cores = static_cast<int>(std::min<std::int64_t>(limits.cores, (quota - 1) / period + 1));
}

/// The process's group in the tree that a mount of this type and with these options shows.
fs::path own_group(const fs::path& root, const std::string& type, const std::string& options) {
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(groups, id, ':');) {
    std::getline(std::getline(groups, controllers, ':'), group);
    const bool listed = (options + ',').find(',' + controllers + ',') != std::string::npos;
    if (type == "cgroup2" ? controllers.empty() : listed) return group;
  }
  return {};
}

}  // namespace

CgroupLimits read_cgroup_limits(const fs::path& root) {
  CgroupLimits limits;
  std::ifstream mounts(root / "proc/self/mountinfo");
  // 36 27 0:33 /branch /sys/fs/cgroup/memory rw shared:9 - cgroup cgroup rw,memory
  for (std::string line, unused, branch, place, type, options; std::getline(mounts, line);) {
    const std::size_t dash = line.find(" - cgroup");
    if (dash == std::string::npos) continue;
    std::istringstream(line) >> unused >> unused >> unused >> branch >> place;
    std::istringstream(line.substr(dash)) >> unused >> type >> unused >> options;
    const fs::path steps = own_group(root, type, options).lexically_relative(branch);
    if (steps.empty() || *steps.begin() == "..") continue;  // It shows other processes' groups.
    fs::path group = root / fs::path(place).relative_path();
    tighten(limits, group);
    for (const fs::path& step : steps) tighten(limits, group /= step);
  }
  return limits;
}

}  // namespace weft
