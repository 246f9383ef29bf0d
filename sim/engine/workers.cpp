#include "engine/workers.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <optional>
#include <vector>

#include "base/computer.hpp"

namespace weft::engine {

struct Workers::Arena {
  std::optional<tbb::global_control> oversubscription;
  tbb::task_arena arena;
};

Workers::Workers(int threads) : count_(threads > 0 ? threads : usable_cores()) {
  if (count_ == 1) return;
  arena_ = std::make_unique<Arena>();
  if (count_ > tbb::info::default_concurrency()) {
    arena_->oversubscription.emplace(tbb::global_control::max_allowed_parallelism, count_);
  }
  arena_->arena.initialize(count_);
}

Workers::~Workers() = default;

void Workers::run(int tasks, const std::function<void(int)>& task) {
  if (!arena_) {
    for (int i = 0; i < tasks; ++i) task(i);
    return;
  }
  // Each thread starts on the same share of the tasks as last time, whose tiles are still in its
  // core's cache, and then takes whatever the others have not begun.
  std::vector<std::atomic<bool>> taken(tasks);
  const auto claim_tasks = [&](int /*part*/) {
    const int thread = tbb::this_task_arena::current_thread_index();
    const int begin = thread * tasks / count_;
    const int own = (thread + 1) * tasks / count_ - begin;
    for (int n = 0; n < tasks; ++n) {
      const int i = (begin + (n < own ? n : tasks - 1 - (n - own))) % tasks;
      if (!taken[i].exchange(true)) task(i);
    }
  };
  arena_->arena.execute([&] { tbb::parallel_for(0, std::min(tasks, count_), claim_tasks); });
}

}  // namespace weft::engine
