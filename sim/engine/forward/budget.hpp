// What one attempt at fast-forwarding may use, and how it gives up.
#pragma once

#include <cstdint>

#include "engine/forward/account.hpp"
#include "engine/forward/skipping.hpp"
#include "fabric/fabric.hpp"

namespace weft::engine::forward {

/// Thrown to end an attempt. The fabric is as the ordinary engine left it.
struct Refusal {
  Obstacle obstacle;
};

/// As much as the fabric, and a little that the process has anyway. The cap keeps indices in 32
/// bits.
inline std::int64_t bytes_for_an_attempt(const fabric::Fabric& fabric) {
  return std::min(static_cast<std::int64_t>(fabric.bytes()) + (16 << 20), std::int64_t{4} << 30);
}

class Budget {
 public:
  Budget(std::int64_t bytes, double seconds) : bytes_(bytes), seconds_(seconds) {}

  // Of host memory.
  void take(std::size_t bytes) { taken_ += static_cast<std::int64_t>(bytes); }
  void give_back(std::int64_t bytes) { taken_ -= bytes; }
  std::int64_t taken() const { return taken_; }
  bool has_memory() const { return taken_ <= bytes_; }

  /// Throws a Refusal if either has run out.
  void check() const {
    if (!has_memory()) throw Refusal{Obstacle::memory};
    if (effort_.seconds() > seconds_) throw Refusal{Obstacle::slow};
  }
  /// The time starts again, so that stepping a period does not count.
  void restart() { effort_ = {}; }

 private:
  std::int64_t bytes_;
  std::int64_t taken_ = 0;
  double seconds_;
  Effort effort_;
};

}  // namespace weft::engine::forward
