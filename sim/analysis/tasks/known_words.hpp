// What a word of a kernel's storage can hold, as far as its code shows that without being run.
//
// A descriptor is plain words, which moves copy about. Following those moves back finds the
// constants that they started as, and so the color and the action of most vector operations.
//
// Nothing is known of a word that may be written without being named: through a pointer, by an
// index or by the host. A pointer starts as a constant, so a variable is safe from pointers if no
// constant in the kernel could be its address.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "image/kernel.hpp"

namespace weft::analysis {

class KnownWords {
 public:
  /// Nothing stands for any value at all.
  using Values = std::optional<std::set<Word>>;

  /// The kernel must outlive it.
  explicit KnownWords(const Kernel& kernel);

  /// As the instruction `pc` finds it.
  Values at(std::int32_t address, std::int32_t pc) const;
  /// Of its low word. An operand that is not there has no values.
  Values of(const Operand& operand, std::int32_t pc) const;

 private:
  struct Search;

  void find_private_variables();

  const Kernel& kernel_;
  std::vector<bool> is_target_;                                ///< By instruction.
  std::map<std::int32_t, std::vector<std::int32_t>> writers_;  ///< By address, in order.
  std::vector<bool> is_private_;  ///< By word of memory: only `writers_` change it.
  std::set<std::int32_t> given_;  ///< The registers in which tasks and launches get arguments.
};

}  // namespace weft::analysis
