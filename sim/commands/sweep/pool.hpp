// The points that one process is running: no more than so many at once, and no more than fit in
// its memory budget together.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <thread>

#include "commands/sweep/sweep.hpp"

namespace weft::commands {

/// The memory that the points of a sweep may use together. One that needs more by itself runs
/// alone.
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

/// The points run on threads of their own, so the caller is free to save rows and show progress.
class SweepPool {
 public:
  struct Limits {
    int jobs = 1;
    int threads = 1;  ///< For each point.
    std::uint64_t memory_bytes = 0;
  };

  SweepPool(const SweepPlan& plan, const RunPoint& run_point, const Limits& limits);
  SweepPool(const SweepPool&) = delete;
  SweepPool& operator=(const SweepPool&) = delete;
  ~SweepPool();  ///< Stops what is still running.

  int room() const;
  bool idle() const { return room() == limits_.jobs; }
  void start(std::size_t point);
  /// Interrupts the points that are running.
  void stop() { stop_ = true; }

  /// Returns early if a row is waiting to be taken.
  void wait(std::chrono::milliseconds longest);
  /// The rows finished since the last call. Rethrows what a point threw, unless it became a row.
  std::vector<NumberedRow> take_rows();

 private:
  void work();
  SweepRow run(std::size_t point, std::uint64_t& held_bytes);

  const SweepPlan& plan_;
  const RunPoint& run_point_;
  Limits limits_;
  MemoryBudget budget_{limits_.memory_bytes};
  std::atomic<bool> stop_ = false;

  mutable std::mutex mutex_;  ///< Guards all that follows.
  std::condition_variable changed_;
  std::deque<std::size_t> waiting_;
  int unfinished_ = 0;

  std::vector<NumberedRow> rows_;
  std::exception_ptr failure_;
  bool closing_ = false;

  std::jthread workers_;  ///< Last, so that it is joined before anything that it uses is gone.
};

}  // namespace weft::commands
