// The host's time that fast-forwarding costs and saves. It decides when to try, and nothing else.
#pragma once

#include <algorithm>
#include <cmath>
#include <ctime>
#include <utility>

#include "base/stopwatch.hpp"

namespace weft::engine::forward {

/// The processor time of this thread, which other programs on a busy computer do not add to.
class Effort {
 public:
  double seconds() const { return now() - began_; }

 private:
  static double now() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }

  double began_ = now();
};

/// Keeps the time that goes on attempts to a small share of the run, or of what they have saved.
class Account {
 public:
  /// One that is not kept always says yes.
  explicit Account(bool is_kept) : is_kept_(is_kept) {}
  bool is_kept() const { return is_kept_; }

  /// Charges the time for which it lives.
  struct Charge {
    explicit Charge(Account& charged) : account(charged) {}
    ~Charge() { account.spend(effort.seconds()); }
    Account& account;
    Effort effort;
  };

  void pay_for(const auto& work) {
    const Charge charge{*this};
    work();
  }
  void spend(double seconds) { spent_ += seconds; }
  /// If it is negative, it was spent.
  void save(double seconds) { (seconds < 0 ? spent_ : saved_) += std::abs(seconds); }
  bool is_in_credit() const { return !is_kept_ || spent_ <= share * run_.seconds() + saved_ / 2; }

  /// For making a replay of a recording. Most programs that get so far repeat for long, so the
  /// first may be bold.
  double patience() {
    if (!is_kept_) return HUGE_VAL;
    const double so_far = run_.seconds() + saved_;
    return std::exchange(is_first_, false) ? std::max(so_far / 2, 0.02) : so_far / 20;
  }

 private:
  static constexpr double share = 0.015;

  bool is_kept_;
  Stopwatch run_;
  double spent_ = share * 0.002;  ///< So a run of under two milliseconds makes no attempt.
  double saved_ = 0;
  bool is_first_ = true;
};

}  // namespace weft::engine::forward
