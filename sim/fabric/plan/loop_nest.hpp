// Where a vector instruction reads and writes: its operands' addresses as functions of its indices.
#pragma once

#include <array>
#include <cstdint>

#include "fabric/core/frame.hpp"
#include "image/kernel.hpp"

namespace weft::fabric {

/// One value for each range of a vector instruction, innermost first.
using Indices = std::array<std::int32_t, max_vector_ranges>;

/// The address of an operand is `first` + Σ stride × (index − low).
struct Walk {
  std::int32_t first = 0;
  Indices strides{};

  friend bool operator==(const Walk&, const Walk&) = default;
};

/// The ranges of a vector instruction, innermost first, and the way of each operand through them.
struct LoopNest {
  int depth = 0;
  Indices low{};
  Indices high{};
  Indices index_registers{};
  bool endless = false;
  bool empty = false;
  /// No element is out of bounds. Otherwise the walks mean nothing, and each element is checked.
  bool safe = false;
  std::int32_t group_cycles = 1;
  std::array<Walk, 4> walks;  ///< In the order of Instruction::operands.

  std::int64_t extent(int range) const { return std::int64_t{high[range]} - low[range]; }

  /// Of a nest that is not endless.
  std::int64_t elements() const {
    std::int64_t count = empty ? 0 : 1;
    for (int range = 0; range < depth; ++range) count = times(count, extent(range));
    return count;
  }

  std::int32_t address(int operand, const Indices& at) const {
    const Walk& walk = walks[operand];
    std::int32_t place = walk.first + walk.strides[0] * (at[0] - low[0]);
    for (int range = 1; range < depth; ++range) {
      place += walk.strides[range] * (at[range] - low[range]);
    }
    return place;
  }
};

/// The nest of a vector instruction, given the values that its bounds and indices read now.
LoopNest resolve(const Instruction& instruction, const Frame& frame, int banks);

/// Whether `resolve` reads nothing from the frame, and so always gives the same answer.
bool has_fixed_nest(const Instruction& instruction, const Kernel& kernel);

}  // namespace weft::fabric
