#include "host/computer.hpp"

#include <omp.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace weft::host {
namespace {

constexpr std::int64_t kib = 1024;

/// Some processors and virtual machines do not report their caches.
std::int64_t cache_bytes(int level, std::int64_t usual) {
  const std::int64_t bytes = sysconf(level);
  return bytes > 0 ? bytes : usual;
}

std::int64_t usable_memory() {
  std::int64_t bytes = std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  for (const char* container_limit :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    std::int64_t limit = 0;
    if (std::ifstream{container_limit} >> limit) bytes = std::min(bytes, limit);
  }
  rlimit address_space{};
  if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur != RLIM_INFINITY) {
    bytes = std::min(bytes, static_cast<std::int64_t>(address_space.rlim_cur));
  }
  return bytes;
}

}  // namespace

const Computer& this_computer() {
  static const Computer computer{
      .cores = omp_get_num_procs(),
      .l1_bytes = cache_bytes(_SC_LEVEL1_DCACHE_SIZE, 32 * kib),
      .l2_bytes = cache_bytes(_SC_LEVEL2_CACHE_SIZE, 512 * kib),
      .last_level_bytes = cache_bytes(_SC_LEVEL3_CACHE_SIZE, 8 * kib * kib),
      .memory_bytes = usable_memory(),
  };
  return computer;
}

}  // namespace weft::host
