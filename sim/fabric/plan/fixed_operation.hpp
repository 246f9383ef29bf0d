// A fast path for beginning a vector operation. Most descriptors never change, so the operation is
// latched once, before the run. A core then only checks that the words which went into that are as
// they were.
#pragma once

#include <memory>
#include <vector>

#include "fabric/core/operation_pace.hpp"

namespace weft::fabric {

struct FixedOperation {
  struct Premise {
    std::int32_t address = 0;
    Word word = 0;
  };
  std::vector<Premise> premises;
  Opened opened;  ///< With its pace set.
  /// All its turns, if the main thread can take them as one block and no descriptor keeps its
  /// place.
  std::optional<BlockTurns> whole;

  bool holds(const Word* memory) const {
    return std::ranges::all_of(
        premises, [&](const Premise& premise) { return memory[premise.address] == premise.word; });
  }
};

/// Of a `run_operation`. Null if its descriptors cannot be used as they start.
std::unique_ptr<const FixedOperation> fix_operation(const Decoded& run, const Kernel& kernel,
                                                    const MachineSpec& machine);

}  // namespace weft::fabric
