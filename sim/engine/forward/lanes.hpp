// The little machine that replays values: each of its steps does one operation for several PEs.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "image/instruction.hpp"

namespace weft::engine::forward {

inline constexpr int lane_count = 16;

/// One value of each PE in a group.
struct alignas(lane_count * sizeof(Bits)) Lanes : std::array<Bits, lane_count> {};

enum class Space : std::uint8_t {
  constants,
  scratch,  ///< Lasts for one stage.
  kept,     ///< The variables that do not change, and what is sent or used in a later stage.
  before,   ///< The variables that change, as the period begins,
  after,    ///< and as it ends.
  wires,    ///< Where to find each wavelet, among the kept values of all the groups.
};

struct Slot {
  Space space : 6;
  std::uint32_t index : 26;

  friend bool operator==(Slot, Slot) = default;
};

/// Those of one group.
struct Spaces {
  std::array<Lanes*, static_cast<int>(Space::wires) + 1> starts{};
  const Bits* all_kept = nullptr;

  Lanes& operator[](Slot slot) const { return starts[static_cast<int>(slot.space)][slot.index]; }
};

struct Step {
  Slot to{};
  std::array<Slot, 3> from{};
};

/// Does one operation for a run of steps.
using Stepping = void (*)(std::span<const Step> steps, const Spaces& spaces);

Stepping stepping_for(Op op, Type type);
/// Follows the wires of each step's one source.
void gather(std::span<const Step> steps, const Spaces& spaces);

}  // namespace weft::engine::forward
