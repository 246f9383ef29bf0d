// The memory that the points of a sweep may use together. One that needs more by itself runs alone.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace weft::commands {

class MemoryBudget {
 public:
  explicit MemoryBudget(std::uint64_t bytes) : bytes_(bytes) {}

  /// Waits until `wanted` bytes are free, and takes them in place of those `held`. A point holds
  /// nothing while it waits, so points cannot wait for one another in a circle.
  void exchange(std::uint64_t& held, std::uint64_t wanted) {
    std::unique_lock lock(mutex_);
    taken_ -= held;
    freed_.notify_all();
    freed_.wait(lock, [&] { return wanted == 0 || taken_ == 0 || taken_ + wanted <= bytes_; });
    taken_ += held = wanted;
  }

 private:
  std::uint64_t bytes_;
  std::uint64_t taken_ = 0;
  std::mutex mutex_;
  std::condition_variable freed_;
};

}  // namespace weft::commands
