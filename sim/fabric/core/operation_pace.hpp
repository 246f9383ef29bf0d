// How a latched operation is cut into turns. It follows from the latch alone, and touches no tile.
#pragma once

#include <optional>

#include "fabric/core/block.hpp"
#include "fabric/core/latch.hpp"

namespace weft::fabric {

struct Decoded;

/// Sets the size and the length of an operation's turns, from its operands as they have turned out.
void set_pace(Latch& latch, const VectorOperation& operation, const Decoded& run,
              const MachineSpec& machine);

/// Some turns of an operation on memory alone, as one host loop.
struct BlockTurns {
  Block block;
  int elements = 0;
  int sources = 0;  ///< That are in memory.
  std::int64_t cycles = 0;
};

/// Moves the latch of a thread past so many turns, or to the end of a row or of some rows. If an
/// element of those is not in memory, it gives nothing and leaves the latch as it is.
std::optional<BlockTurns> take_block(Latch& latch, int thread, std::int64_t turns,
                                     const Instruction& element, const Kernel& kernel);

/// Whether all that a cursor reaches is memory, and no address wraps.
inline bool stays_in_memory(const Kernel& kernel, const Block::Cursor& cursor, int words,
                            std::int64_t columns, std::int64_t rows = 1) {
  constexpr std::int64_t reach_of_bytes = 0x8000;
  std::int64_t low = cursor.first;
  std::int64_t high = low + words;
  for (const std::int64_t reach : {cursor.step * (columns - 1), cursor.row_step * (rows - 1)})
    (reach < 0 ? low : high) += reach;
  return low >= 0 && high <= std::min<std::int64_t>(std::ssize(kernel.memory), reach_of_bytes);
}

}  // namespace weft::fabric
