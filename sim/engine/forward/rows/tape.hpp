// All that an excerpt did to values in a whole run, as one list of steps from its PEs' recipes.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "engine/forward/recipes/recipe.hpp"
#include "engine/forward/replay/lanes.hpp"

namespace weft::engine::forward {

struct Tape {
  struct Entry {
    enum class Kind : std::uint8_t {
      // These fill their `slot`.
      constant,   ///< Its bits.
      row_id,     ///< A PE.
      load,       ///< A PE, and an address.
      take,       ///< A stream, and the number of a wavelet in it.
      operation,  ///< Three slots.
      // These use that slot.
      give,  ///< As `take`.
      guard,
      store,  ///< As `load`.
    };
    Kind kind = Kind::constant;
    Op op = Op::move;
    Type type = Type::raw;
    std::uint32_t slot = 0;
    std::array<std::uint32_t, 3> arguments{};

    bool fills_slot() const {
      return kind != Kind::give && kind != Kind::guard && kind != Kind::store;
    }
  };

  /// A wavelet is given before any is taken that came later. Throws a Refusal.
  Tape(const Recording& recording, const Cookbook& cookbook, Budget& budget);

  std::deque<Entry> entries;
  std::uint32_t first_store = 0;   ///< They come last, so nothing is changed until all is checked.
  std::vector<std::uint32_t> pes;  ///< As in Recording::pes, for each PE that has a recipe.
  std::uint32_t slots = 0;
};

}  // namespace weft::engine::forward
