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
  Space space = Space::constants;
  std::uint32_t index = 0;
};

/// Its result and then its three sources, laid out to be quick to find.
struct Step {
  std::array<std::uint32_t, 4> offsets{};  ///< In bytes.
  std::array<Space, 4> spaces{};

  explicit Step(const std::array<Slot, 4>& slots) {
    for (std::size_t i = 0; i < slots.size(); ++i) {
      offsets[i] = slots[i].index * sizeof(Lanes);
      spaces[i] = slots[i].space;
    }
  }
};

/// Those of one group.
struct Spaces {
  std::array<Lanes*, static_cast<int>(Space::wires) + 1> starts{};
  const Bits* all_kept = nullptr;
  int lanes = lane_count;  ///< In use. The others may hold anything.

  Lanes& operand(const Step& step, int i) const {
    auto* start = reinterpret_cast<std::byte*>(starts[static_cast<int>(step.spaces[i])]);
    return *reinterpret_cast<Lanes*>(start + step.offsets[i]);
  }
};

/// Does one operation for a run of steps.
using Stepping = void (*)(std::span<const Step> steps, const Spaces& spaces);

Stepping stepping_for(Op op, Type type);
/// Follows the wires of each step's one source.
void gather(std::span<const Step> steps, const Spaces& spaces);

}  // namespace weft::engine::forward
