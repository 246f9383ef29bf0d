// Some tiles of a fabric over again, which are stepped a cycle at a time and recorded. The fabric's
// own tiles are left as they were loaded.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/crossing.hpp"
#include "engine/engine.hpp"
#include "engine/forward/rows/pauses.hpp"
#include "engine/forward/rows/strands.hpp"
#include "engine/scheduler.hpp"

namespace weft::engine::forward {

using Crossings = std::vector<Crossing>;

/// What all the excerpts of a fabric are made with.
struct Source {
  const fabric::Fabric& fabric;
  const SteeringTable& steering;
  const Options& options;
  Budget& budget;

  /// Throws a Refusal if the budget has run out, or the run is told to stop.
  void check() const {
    budget.check();
    if (options.stop != nullptr && *options.stop) throw Refusal{Obstacle::end_in_sight};
  }
};

/// Where a strand meets the trunk, at one end or both, as one of the two sees it.
struct Contact {
  struct End {
    Coord own;
    Port port;  ///< Towards the other side.
  };
  /// As the strand sees it.
  Contact(const fabric::Fabric& fabric, const LikeStrands& kind, int row);
  Contact reversed() const;

  std::vector<End> ends;
};

class Excerpt {
 public:
  /// In its recording, the data that cross the contact of each number are the stream of that
  /// number.
  Excerpt(const Source& source, std::vector<Coord> tiles, std::vector<Contact> contacts);

  /// The first cycle from `from` on in which it has something to do, or `never`.
  Tick next_cycle(Tick from) { return scheduler_.next_tick(from); }
  /// With nothing to do, the first cycle after which none of its stamps lies ahead.
  Tick settled_at();
  void step(Tick now);

  // After the cycle `now`, in this order.
  void collect(int contact, Tick now, Crossings& crossings);
  void apply(int contact, Tick now, const Crossings& crossings);

  /// Throws a Refusal if there is no point in going on.
  void check() const;

  Timekeeper& recorder() { return *recorder_; }
  const fabric::Fabric& fabric() const { return part_.fabric; }
  const fabric::Journal& journal() const { return scheduler_.lone_journal(); }
  const std::vector<Coord>& tiles() const { return tiles_; }  ///< Those that it steps.

 private:
  Part& load();
  Joint joint(const Contact::End& end, Tick now) const;

  std::vector<Coord> tiles_;
  std::vector<Contact> contacts_;
  Part part_;
  Workers workers_{1};
  Scheduler scheduler_{load(), workers_, 0};
  std::optional<Timekeeper> recorder_;
  Tick latest_step_ = 0;
};

}  // namespace weft::engine::forward
