// What the host gives a fabric before its first cycle, and what it will do after that.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/geometry.hpp"
#include "base/ids.hpp"
#include "fabric/host_script.hpp"

namespace weft {

class Observer;

/// Where a host stream meets the fabric: a link of `pe` that leads off the edge or to an idle tile.
struct StreamPort {
  Coord pe;
  Port port = Port::left;
  Color color{};  ///< On the link: a swap that takes the stream in accepts it as its partner.

  friend auto operator<=>(const StreamPort&, const StreamPort&) = default;
};

struct InputStream {
  StreamPort at;
  std::vector<std::uint32_t> words;  ///< They enter at one a cycle, as there is room.
};

/// What leaves the fabric at one port enters it at the other, in order.
struct Cable {
  StreamPort from;
  StreamPort to;
};

struct Setup {
  /// Writes the host's values over a PE's initial memory. It is called for each PE with code, from
  /// any thread, and may be called again for a rerun.
  std::function<void(Coord pe, std::span<Word> memory)> load;
  std::vector<InputStream> inputs;
  std::vector<StreamPort> outputs;
  std::vector<Cable> cables;  ///< No port has two, or a stream as well.
  /// From one router to the other, along a cable. It is FabricSpec::hop_cycles unless given.
  std::optional<int> cable_cycles;
  /// Seeds random delays in every core, and makes every queue as shallow as the shallowest.
  std::optional<std::uint64_t> shake;
  /// With any, the run is made on one thread, and whole on each rank. Not together with `shake`.
  std::vector<Observer*> observers;
  /// False makes routers and cores do everything by their general rules. It changes only the speed.
  bool fast_paths = true;
  /// With one, the run ends when the script does, and is made whole on each rank.
  std::shared_ptr<const HostScript> host;
};

}  // namespace weft
