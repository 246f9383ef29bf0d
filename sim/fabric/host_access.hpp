// What a host can see and do in one tile of a paused fabric. Every router must have finished the
// cycle before the pause, and no core may have started a turn from it on.
#pragma once

#include <span>

#include "fabric/fabric.hpp"

namespace weft::fabric {

class HostAccess {
 public:
  /// The PE must have code.
  HostAccess(Fabric& fabric, Coord pe) : world_(fabric.world()), tile_(*fabric.tile(pe)), pe_(pe) {}

  const Kernel& kernel() const { return tile_.kernel(); }
  Word* memory() const { return tile_.memory(); }

  /// The kernel has not cleared its mailbox since the last call.
  bool is_busy() const;
  bool is_between_tasks() const;

  // After either of these, the tile must be stepped at `now`.
  void launch(const Export& function, std::span<const std::uint32_t> arguments, Tick now) const;
  void feed(Color color, std::span<const std::uint32_t> words, Tick now) const;

  /// The words that have been fed, and have yet to enter the router.
  std::size_t unsent(Color color) const;
  /// All that have ever left for the host.
  std::span<const std::uint32_t> received(Color color) const {
    return world_.words_received[world_.host_outputs.number_of(pe_, color)];
  }

 private:
  void end_wait(Tick now) const;

  Surroundings& world_;
  Tile& tile_;
  Coord pe_;
};

}  // namespace weft::fabric
