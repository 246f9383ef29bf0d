#include "commands/sweep/pool.hpp"

#include <algorithm>
#include <utility>

#include "commands/report.hpp"
#include "engine/workers.hpp"

namespace weft::commands {

SweepPool::SweepPool(const SweepPlan& plan, const RunPoint& run_point, const Limits& limits)
    : plan_(plan), run_point_(run_point), limits_(limits), workers_([this] {
        engine::Workers(limits_.jobs).run(limits_.jobs, [this](int) { work(); });
      }) {}

SweepPool::~SweepPool() {
  stop();
  const std::scoped_lock lock(mutex_);
  closing_ = true;
  changed_.notify_all();
}

int SweepPool::room() const {
  const std::scoped_lock lock(mutex_);
  return limits_.jobs - unfinished_;
}

void SweepPool::start(std::size_t point) {
  const std::scoped_lock lock(mutex_);
  waiting_.push_back(point);
  ++unfinished_;
  changed_.notify_all();
}

void SweepPool::wait(std::chrono::milliseconds longest) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, longest, [&] { return !rows_.empty(); });
}

std::vector<NumberedRow> SweepPool::take_rows() {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  return std::exchange(rows_, {});
}

void SweepPool::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return closing_ || !waiting_.empty(); });
    if (closing_) return;
    const std::size_t point = waiting_.front();
    waiting_.pop_front();
    lock.unlock();
    std::uint64_t held_bytes = 0;
    try {
      SweepRow row = run(point, held_bytes);
      lock.lock();
      if (row["status"] != "interrupted") rows_.emplace_back(point, std::move(row));
    } catch (...) {
      if (!lock) lock.lock();
      failure_ = std::current_exception();
    }
    budget_.exchange(held_bytes, 0);
    --unfinished_;
    changed_.notify_all();
  }
}

SweepRow SweepPool::run(std::size_t point, std::uint64_t& held_bytes) {
  // As much again as the fabric, for inputs and results.
  const auto claim = [&](std::uint64_t fabric_bytes) {
    budget_.exchange(held_bytes, 2 * fabric_bytes);
  };
  try {
    return run_point_(plan_.points[point], {limits_.threads, &stop_, claim});
  } catch (const Error& problem) {
    if (is_file_clash(problem)) throw;
    const std::vector<Diagnostic>& all = problem.diagnostics();
    return invalid_row(*std::ranges::max_element(all, {}, &Diagnostic::severity));
  } catch (const std::bad_alloc&) {
    return invalid_row(out_of_memory());
  }
}

}  // namespace weft::commands
