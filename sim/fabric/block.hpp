// Runs many elements of a vector instruction as one host loop.
#pragma once

#include "fabric/frame.hpp"
#include "fabric/shape.hpp"

namespace weft::fabric {

/// `rows` runs of `columns` elements, starting at the indices `from`.
struct Block {
  Indices from{};
  int columns = 0;
  int rows = 1;
};

/// The instruction has no socket or FIFO, and its shape is safe. The result is that of the plain
/// loop in index order, however the operands overlap. Throws a Fault for a division by zero.
void run_block(const Instruction& instruction, const Shape& shape, const Block& block,
               const Frame& frame);

}  // namespace weft::fabric
