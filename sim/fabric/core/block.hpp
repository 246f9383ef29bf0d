// A fast path that runs many elements of a vector instruction as one host loop.
#pragma once

#include <array>

#include "fabric/plan/loop_nest.hpp"

namespace weft::fabric {

/// Some rows of a vector instruction that has no socket or FIFO, and cannot fault. The result
/// is that of the plain loop in index order, however the operands overlap.
struct Block {
  /// An operand's way through the block, in words.
  struct Cursor {
    std::int32_t first = 0;
    std::int32_t step = 0;
    std::int32_t row_step = 0;
  };

  /// `rows` runs of `columns` elements, starting at the indices `from`.
  Block(const Instruction& of, const LoopNest& nest, const Indices& from, int column_count,
        int row_count);
  Block(const Instruction& of, const std::array<Cursor, 4>& ways, int column_count, int row_count);

  void run(const Instruction& instruction, Word* memory) const { loop(*this, instruction, memory); }

  int columns;
  int rows;
  std::array<Cursor, 4> cursors;                          ///< The destination, a, b and c.
  void (*loop)(const Block&, const Instruction&, Word*);  ///< The quickest that is exact.
};

}  // namespace weft::fabric
