// Gives each variable in memory its address, and checks the kernel against the PE's memory.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "image/kernel.hpp"
#include "languages/tungsten/tree/tree.hpp"
#include "machine/machine_spec.hpp"

namespace weft::tungsten {

/// File-level variables come first, then the locals of live code, each in order of declaration and
/// clear of the ranges that `address(constant)` reserves.
class MemoryMap {
 public:
  /// Throws Error.
  MemoryMap(const Tree& tree, const MachineSpec& machine);

  bool holds(const Variable& variable) const { return addresses_.contains(&variable); }
  std::int32_t address(const Variable& variable) const { return addresses_.at(&variable); }
  /// The vendor's compilers keep scalars in registers, and lay the rest end to end. This is how
  /// many words further on that puts the variable, which decides its banks.
  int displacement(const Variable& variable) const;
  bool is_machine_register(const Variable& variable) const;
  /// The arrays whose `.base` is assigned.
  const std::vector<const Variable*>& rebased() const { return rebased_; }
  bool moves(const Variable& variable) const { return moving_.contains(&variable); }

  /// Fills in the kernel's memory, symbols and memory budget, once its code is known. Throws Error.
  void load(Kernel& kernel) const;

 private:
  void place_free(const Variable& variable);
  void place_fixed(const Variable& variable);
  void check_budget(int code_words, const Span& fallback) const;

  const Tree& tree_;
  const MachineSpec& machine_;
  std::vector<const Variable*> variables_;
  std::vector<const Variable*> reserving_;  ///< Those at constant addresses, lowest first.
  std::size_t passed_ = 0;  ///< So many of those lie below all that is still to be placed.
  std::vector<const Variable*> rebased_;
  std::unordered_set<const Variable*> moving_;  ///< The same, for looking up.
  std::unordered_map<const Variable*, std::int32_t> addresses_;
  std::unordered_map<const Variable*, int> displacements_;
  std::int64_t aggregate_words_ = 0;  ///< As `packed_words_`, with the scalars left out.
  std::int64_t packed_words_ = 0;     ///< Up to the end of the last variable that was free to move.
  std::int64_t data_words_ = 0;
  std::int32_t extent_ = 0;
};

}  // namespace weft::tungsten
