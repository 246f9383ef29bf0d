// The engine's one parallel loop. Only workers.cpp knows how threads are made.
#pragma once

#include <functional>
#include <memory>

namespace weft::engine {

class Workers {
 public:
  /// 0 threads takes every core.
  explicit Workers(int threads);
  ~Workers();

  int count() const { return count_; }

  /// Calls `task` for 0 to `tasks` − 1, in any order and on any of the threads.
  void run(int tasks, const std::function<void(int)>& task);

 private:
  struct Arena;
  int count_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace weft::engine
