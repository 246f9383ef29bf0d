// The processes that share one fabric, each holding a band of its rows.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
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

  /// Called before this rank's part of a fabric is allocated. It may wait for other runs to end.
  virtual void claim_memory(std::uint64_t /*bytes*/) {}
};

/// The ranks that a run uses unless its options name others: this process alone or, while a
/// Launch lives, all that `mpirun` started.
Ranks& default_ranks();

/// Makes these the default ranks on this thread while it lives, so that it can run fabrics of its
/// own.
class UseRanks {
 public:
  explicit UseRanks(Ranks& ranks);
  ~UseRanks();
  UseRanks(const UseRanks&) = delete;
  UseRanks& operator=(const UseRanks&) = delete;

 private:
  Ranks* before_;
};

/// Joins the other processes if `mpirun` started this one, and leaves together with them.
class Launch {
 public:
  /// Throws Error under `mpirun` if Weft was built without MPI.
  Launch();
  ~Launch();
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
};

}  // namespace weft::engine
