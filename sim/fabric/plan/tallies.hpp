// The places in Journal::runs. Tiles that run one kernel and send on the same colors share a block,
// in which each instruction has its own. So it is known afterwards what was sent on each color.
#pragma once

#include <cstdint>
#include <vector>

#include "image/image.hpp"

namespace weft::fabric {

/// The places of a `run_operation`.
enum class OperationTally : std::uint8_t { elements, reads, writes, wavelets, count };

/// How many places an instruction has.
inline std::uint32_t tallies_of(const Instruction& instruction) {
  if (instruction.op == Op::run_operation) return static_cast<std::uint32_t>(OperationTally::count);
  return instruction.is_described() ? 3 : 1;
}

struct Tallies {
  explicit Tallies(const Image& image);

  std::vector<const TileKind*> blocks;  ///< In order, each by one of the kinds that share it.
  std::vector<std::uint32_t> first_of_kind;
  std::uint32_t size = 0;
};

}  // namespace weft::fabric
