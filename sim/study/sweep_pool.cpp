#include "study/sweep_pool.hpp"

#include <algorithm>
#include <utility>

#include "engine/workers.hpp"

namespace weft::study {

/// A point's view of its surroundings: a process on its own, whose memory is shared.
class SweepPool::Tenant final : public engine::Ranks {
 public:
  explicit Tenant(SweepPool& pool) : pool_(pool) {}
  Tenant(const Tenant&) = delete;
  Tenant& operator=(const Tenant&) = delete;

  ~Tenant() override {
    const std::scoped_lock lock(pool_.mutex_);
    release();
  }

  /// A point holds nothing while it waits, so points cannot wait for one another in a circle.
  void claim_memory(std::uint64_t fabric_bytes) override {
    const std::uint64_t bytes = 2 * fabric_bytes;  // As much again for inputs and results.
    std::unique_lock lock(pool_.mutex_);
    release();
    pool_.changed_.wait(lock, [&] {
      return pool_.claimed_bytes_ == 0 ||
             pool_.claimed_bytes_ + bytes <= pool_.limits_.memory_bytes;
    });
    pool_.claimed_bytes_ += held_ = bytes;
  }

 private:
  void release() {
    pool_.claimed_bytes_ -= std::exchange(held_, 0);
    pool_.changed_.notify_all();
  }

  SweepPool& pool_;
  std::uint64_t held_ = 0;
};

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
    try {
      SweepRow row = run(point);
      lock.lock();
      if (row["status"] != "interrupted") rows_.emplace_back(point, std::move(row));
    } catch (...) {
      if (!lock) lock.lock();
      failure_ = std::current_exception();
    }
    --unfinished_;
    changed_.notify_all();
  }
}

SweepRow SweepPool::run(std::size_t point) {
  Tenant tenant(*this);
  const engine::UseRanks use(tenant);
  try {
    return run_point_(plan_.points[point], {limits_.threads, &stop_});
  } catch (const Error& problem) {
    const std::vector<Diagnostic>& all = problem.diagnostics();
    return invalid_row(*std::ranges::max_element(all, {}, &Diagnostic::severity));
  } catch (const std::bad_alloc&) {
    return invalid_row(error(Code{"host-memory"}, {}, "this computer has run out of memory"));
  }
}

}  // namespace weft::study
