#include "host/threads.hpp"

#include <omp.h>

#include <algorithm>

#include "base/computer.hpp"

namespace weft::host {

int default_threads() {
  if (omp_get_proc_bind() == omp_proc_bind_false) return usable_cores();
  // OMP_PROC_BIND has tied this thread to one core, and only OpenMP remembers the others.
  return std::min(omp_get_num_procs(), read_cgroup_limits().cores);
}

void on_each_thread(int threads, const std::function<void(int)>& work) {
#pragma omp parallel for schedule(static) num_threads(threads)
  for (int thread = 0; thread < threads; ++thread) work(thread);
}

}  // namespace weft::host
