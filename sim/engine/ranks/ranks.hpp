// The processes that share one fabric, each holding a band of its rows.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace weft::engine {

/// Every rank must make the same calls in the same order. This base class is a process on its own.
class Ranks {
 public:
  using Numbers = std::array<std::int64_t, 3>;

  virtual ~Ranks() = default;
  virtual int rank() const { return 0; }
  virtual int count() const { return 1; }
  /// The ranks that share this one's computer, itself included.
  virtual int count_here() const { return 1; }

  /// The least of each number over the ranks. Throws Error if a rank has given up.
  virtual Numbers least(const Numbers& mine) { return mine; }
  /// Every rank's bytes, in order.
  virtual std::vector<std::string> gather(const std::string& mine) { return {mine}; }
  /// Leaves on every rank the bitwise OR of all their bytes.
  virtual void overlay(std::span<std::byte> /*bytes*/) {}
  /// Swaps bytes with the ranks below and above, where there are such.
  virtual std::array<std::string, 2> swap(const std::array<std::string, 2>& /*mine*/) { return {}; }
};

/// This process alone.
inline Ranks& lone_rank() {
  static Ranks alone;
  return alone;
}

/// This process and any others that `mpirun` started with it. They leave together, when the result
/// is destroyed. Throws Error under `mpirun` if Weft was built without MPI.
std::unique_ptr<Ranks> join_launch();

}  // namespace weft::engine
