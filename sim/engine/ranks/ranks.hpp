// The processes that share one fabric, each holding a band of its rows.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"

namespace weft::engine {

/// What the others get when a rank gives up. Its own reason comes with Ranks::leave.
inline constexpr auto rank_failed = Code{"rank-failed"};

/// Every rank must make the same calls in the same order. This base class is a process on its own.
class Ranks {
 public:
  using Numbers = std::array<std::int64_t, 3>;

  virtual ~Ranks() = default;
  virtual int rank() const { return 0; }
  virtual int count() const { return 1; }
  /// The ranks that share this one's computer, itself included.
  virtual int count_here() const { return 1; }
  /// The threads that this rank may run, for so many wanted. 0 wants its share of the cores, and
  /// stays 0 if it has them all.
  virtual int threads(int wanted) const { return wanted; }

  /// The least of each number over the ranks. Throws Error if a rank has given up.
  virtual Numbers least(const Numbers& mine) { return mine; }
  /// Every rank's bytes, in order.
  virtual std::vector<std::string> gather(const std::string& mine) { return {mine}; }
  /// Leaves on every rank the bitwise OR of all their bytes.
  virtual void overlay(std::span<std::byte> /*bytes*/) {}
  /// Swaps bytes with the ranks below and above, where there are such.
  virtual std::array<std::string, 2> swap(const std::array<std::string, 2>& /*mine*/) { return {}; }
  /// The last call, which a rank may make at any point. It waits until the others have made it too,
  /// and gives every rank's bytes.
  virtual std::vector<std::string> leave(const std::string& mine) { return gather(mine); }
};

/// This process alone.
inline Ranks& lone_rank() {
  static Ranks alone;
  return alone;
}

}  // namespace weft::engine
