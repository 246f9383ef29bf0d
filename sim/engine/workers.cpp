#include "engine/workers.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <optional>

namespace weft::engine {

struct Workers::Arena {
  std::optional<tbb::global_control> oversubscription;
  tbb::task_arena arena;
};

Workers::Workers(int threads) : count_(threads > 0 ? threads : tbb::info::default_concurrency()) {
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
  // Each thread claims the next task itself, which is quicker than to have TBB split the range.
  std::atomic<int> next = 0;
  const auto claim_tasks = [&](int /*thread*/) {
    for (int i = next++; i < tasks; i = next++) task(i);
  };
  arena_->arena.execute([&] { tbb::parallel_for(0, std::min(tasks, count_), claim_tasks); });
}

}  // namespace weft::engine
