// What the computer that Weft runs on offers this process.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace weft {

/// How many threads can run at once: the cores that this process is bound to, by a cpuset or a
/// launcher, or fewer if its cgroup has a quota. Every default number of threads comes from here.
int usable_cores();

/// The threads to start, for so many wanted. More than the cores only wait for one another. A few
/// are allowed on any computer, so that what threads do can be tried on a small one.
int worthwhile_threads(int wanted, int cores = usable_cores());

/// By a core's number, 1 if this process is bound to it, else 0. As long on every computer.
std::vector<int> bound_cores();
/// A process's fair part of the cores that it is `bound` to, each of which has so many `users`.
/// At least 1, and otherwise at most its `quota`.
int share_of_cores(std::span<const int> bound, std::span<const int> users, int quota);

/// Bytes installed, or fewer if this process or its cgroup is limited.
std::uint64_t usable_memory();

/// Zeroed memory, on huge pages where the system allows. It is not yet touched, so each page lands
/// beside the thread that first writes it. Null if the system has no such room.
std::shared_ptr<void> map_pages(std::size_t bytes);

/// Gives the system back the pages of small blocks that were freed. Large ones would not reuse
/// them.
void release_freed_memory();

struct Processor {
  std::string name;                         ///< Its maker's name for it, if known.
  int installed_cores = 1;                  ///< Whether this process may use them or not.
  std::int64_t l2_bytes = 512 << 10;        ///< For one core. Typical, if the system tells none.
  std::int64_t last_level_bytes = 8 << 20;  ///< Shared. Likewise.
};

/// The first call explores the hardware, which takes milliseconds.
const Processor& this_processor();

/// The tightest limits on the process's own cgroup, of version 1 or 2, and on those that hold it.
struct CgroupLimits {
  int cores = std::numeric_limits<int>::max();  ///< The quota of processor time, rounded up.
  std::uint64_t memory_bytes = std::numeric_limits<std::uint64_t>::max();
};

/// `root` is the folder that holds `proc` and `sys`.
CgroupLimits read_cgroup_limits(const std::filesystem::path& root = "/");

/// "3.2 GiB"
std::string format_bytes(double bytes);

}  // namespace weft
