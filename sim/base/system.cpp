// The part of computer.hpp that asks Linux and hwloc.
#include <hwloc.h>
#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/computer.hpp"

namespace weft {
namespace {

Processor explore_processor() {
  Processor processor{.installed_cores = static_cast<int>(sysconf(_SC_NPROCESSORS_CONF))};
  hwloc_topology_t topology = nullptr;
  if (hwloc_topology_init(&topology) != 0) return processor;
  // The answer must be the same whichever cores this process has, and must not move its thread.
  hwloc_topology_set_flags(
      topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED | HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
  if (hwloc_topology_load(topology) == 0) {
    // Upward from the first core lie its caches, nearest first, and then its package.
    hwloc_obj_t part = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0);
    for (; part != nullptr; part = part->parent) {
      if (const char* name = hwloc_obj_get_info_by_name(part, "CPUModel")) processor.name = name;
      const bool is_l2 = part->type == HWLOC_OBJ_L2CACHE;
      if ((!is_l2 && part->type != HWLOC_OBJ_L3CACHE) || part->attr->cache.size == 0) continue;
      processor.last_level_bytes = static_cast<std::int64_t>(part->attr->cache.size);
      if (is_l2) processor.l2_bytes = processor.last_level_bytes;
    }
  }
  hwloc_topology_destroy(topology);
  return processor;
}

const CgroupLimits& own_cgroup_limits() {
  static const CgroupLimits limits = read_cgroup_limits();
  return limits;
}

}  // namespace

int usable_cores() {
  const auto bound = static_cast<int>(std::ranges::count(bound_cores(), 1));
  return std::clamp(bound, 1, own_cgroup_limits().cores);
}

std::vector<int> bound_cores() {
  std::array<cpu_set_t, 16> sets{};  // Each has room for 1,024 cores.
  sched_getaffinity(0, sizeof sets, sets.data());
  std::vector<int> bound(sets.size() * CPU_SETSIZE);
  for (std::size_t core = 0; core < bound.size(); ++core)
    bound[core] = CPU_ISSET_S(core, sizeof sets, sets.data());
  return bound;
}

std::uint64_t usable_memory() {
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  const auto pages = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES));
  return std::min<std::uint64_t>(
      {pages * sysconf(_SC_PAGESIZE), own_cgroup_limits().memory_bytes, address_space.rlim_cur});
}

std::shared_ptr<void> map_pages(std::size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  madvise(pages, bytes, MADV_HUGEPAGE);  // Only advice: small pages work too.
  return {pages, [bytes](void* mapped) { munmap(mapped, bytes); }};
}

void release_freed_memory() { malloc_trim(0); }

const Processor& this_processor() {
  static const Processor processor = explore_processor();
  return processor;
}

}  // namespace weft
