// Turns Ctrl-C into a request that a run can answer by stopping and reporting its state.
#pragma once

#include <atomic>
#include <memory>

namespace weft::cli {

/// Catches SIGINT and SIGTERM while it lives. If the work has not stopped and another comes a
/// second or more later, the process ends at once.
class InterruptWatch {
 public:
  InterruptWatch();
  InterruptWatch(const InterruptWatch&) = delete;
  InterruptWatch& operator=(const InterruptWatch&) = delete;
  ~InterruptWatch();

  const std::atomic<bool>& requested() const;

 private:
  struct Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace weft::cli
