// What became of a host's script.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "base/geometry.hpp"
#include "base/ids.hpp"

namespace weft::engine {

/// How far a run goes before it needs more of its host's script.
enum class Goal : std::uint8_t {
  rest,  ///< To the pause after the last call.
  /// But only to the start of a function, if launching that is all that the host waits for. The
  /// next call may show that no pause is needed until the function ends.
  answer,
};

/// A copy that reached past the end of its variable. There it read zeros, or wrote nothing.
struct Overrun {
  std::size_t call = 0;
  Coord pe;      ///< The first at which it did.
  int room = 0;  ///< Elements.
};

/// A stream into one PE.
struct Fed {
  Coord pe;
  Color color{};
  std::int64_t words = 0;
  std::int64_t unsent = 0;  ///< They never entered the router.
};

/// A call that the host waits for, and that will never be done.
struct StuckCall {
  std::size_t call = 0;
  std::vector<Coord> untaken;  ///< The PEs that cannot take it.
  std::vector<Coord> short_of_words;
  std::int64_t words_sent = 0;  ///< For this call, by the first of those.
};

struct HostEnd {
  std::size_t calls = 0;  ///< That it got to.
  Cycle cycles = 0;       ///< In which nothing moved, and the fabric only waited for the host.
  std::optional<StuckCall> stuck;
  /// The first read, or wait for everything, that went ahead while the fabric still moved. A read
  /// that ended with the fabric at rest counts only if its words had changed by then.
  std::optional<std::size_t> impatient_call;
  std::vector<Fed> fed;                             ///< By PE.
  bool at_rest = false;                             ///< Nothing could move when the run ended.
  std::map<std::size_t, std::size_t> reply_hashes;  ///< Of the words that each call has brought.
};

}  // namespace weft::engine
