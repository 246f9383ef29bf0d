// What the rest of Weft knows of fast-forwarding.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/ids.hpp"

namespace weft::engine {

/// Why some cycles were stepped one by one.
enum class Obstacle : std::uint8_t {
  switched_off,
  watched,
  ranks,
  packets,
  combining,
  range_filter,
  too_short,
  no_period,
  out_of_step,
  prints,
  stray_address,
  vector_on_register,
  counter_set,
  descriptor,
  race,
  endless_index,
  memory,
  slow,
  turned,  ///< A guard failed.
  end_in_sight,
  // These stop only the following of like rows.
  faults,
  streams,
  unlike_inputs,
  repeats,
};

/// A clause, such as "it prints".
std::string_view describe(Obstacle obstacle);

/// What came of stepping one row for all that are like it. Both are empty if too few are alike.
struct LikeRows {
  std::int64_t followers = 0;  ///< Tiles that were not stepped. If there are any, the run is over.
  std::optional<Obstacle> obstacle;
};

struct Skipping {
  Cycle cycles = 0;                         ///< Those that were replayed, and not stepped.
  Cycle period = 0;                         ///< Of the latest replay.
  Obstacle obstacle = Obstacle::too_short;  ///< The latest.
  LikeRows rows;
};

namespace forward {

/// The ways in which a value can reach the timing. A replay guards each.
enum class Door : std::uint8_t {
  branch,     ///< The outcome of a conditional jump.
  steering,   ///< A variable that gives an address, a length or a descriptor.
  signal,     ///< What a control wavelet says, which task is meant, or what a register is set to.
  divisor,    ///< An integer, which faults if it is 0.
  assertion,  ///< Likewise.
  phase,      ///< The cycle at which a phase began.
};

/// For tests, which must reach with small programs what otherwise only long ones do.
struct Trial {
  bool eager = false;             ///< Tries at every chance, and lets no core run far ahead.
  bool any_rows = false;          ///< Follows like rows however little that saves.
  std::optional<Door> unguarded;  ///< Makes the replay wrong.
};

}  // namespace forward
}  // namespace weft::engine
