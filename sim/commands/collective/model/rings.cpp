// The laps of kernels/collectives/laps.w, chosen as rings.w chooses them. The counts of scalar
// operations are those of `weft check --listing`.
#include "commands/collective/chunks.hpp"
#include "commands/collective/model/stages.hpp"

namespace weft::commands {
namespace {

/// One row or column.
class RingLine {
 public:
  RingLine(int pes, std::int64_t length, bool wraps, bool is_band, const CollectiveCosts& costs)
      : pes_(pes),
        length_(length),
        chunk_((length + pes - 1) / pes),
        detour_(wraps ? 0 : pes - 2),
        is_band_(is_band),
        costs_(costs) {}

  ModelStage scatter(std::string_view name) const {
    return lap(name, goes_together() ? together() : goes_in_steps() ? in_steps(true) : in_order());
  }

  ModelStage gather(std::string_view name, int queue, bool follows_scatter) const {
    if (costs_.is_duplex() && length_ >= costs_.long_chunk * pes_)
      return lap(name, in_steps(false));
    return {.name = name,
            .contention = length_ - length_ / pes_,
            .hops = length_ * (pes_ - 1),
            .links = 2 * (pes_ - 1),
            .distance = pes_ - 1,
            .depth = 1,
            .cycles = bus_cycles(follows_scatter ? ends_of_scatter() : std::vector<Cycle>(pes_),
                                 length_, queue, costs_)};
  }

 private:
  bool goes_together() const { return length_ < costs_.buffered_chunk() * pes_; }

  bool goes_in_steps() const {
    return costs_.is_duplex() && length_ >= costs_.step_cycles * pes_ * pes_;
  }

  /// When each PE has done, counted from when the last one has. It is that much ahead of the owner
  /// of the last chunk that it passes on.
  std::vector<Cycle> ends_of_scatter() const {
    std::vector<Cycle> ends(pes_);
    if (!goes_together() && goes_in_steps()) return ends;
    for (int place = static_cast<int>(pes_) - 2; place >= 0; --place) {
      const bool keeps_last =
          goes_together() && Chunk{0, length_}.part(static_cast<int>(pes_), place).size() > 0;
      ends[place] = keeps_last ? 0 : ends[place + 1] - costs_.hop - costs_.relay;
    }
    return ends;
  }

  ModelStage lap(std::string_view name, Cycle cycles) const {
    const std::int64_t on_a_link = length_ - length_ / pes_;
    return {.name = name,
            .contention = on_a_link,
            .hops = on_a_link * (pes_ + detour_),
            .links = pes_ + detour_,
            .distance = pes_ - 1 + detour_,
            .depth = pes_ - 1,
            .cycles = cycles};
  }

  /// Of one value from the PE after its owner to its owner. A single value starts on the first PE,
  /// and so never takes the way back.
  Cycle trip() const {
    return (pes_ - 1) * (costs_.hop + costs_.relay) + (length_ > 1 ? detour_ * costs_.hop : 0);
  }

  /// The PEs at the two ends know their places, so that their bounds are constants, except in a
  /// band.
  Cycle scalar(int in_the_middle, int at_an_end) const {
    return (pes_ > 2 || is_band_ ? in_the_middle : at_an_end) * costs_.operation;
  }

  /// One trip, unless a PE's four instructions take longer, or the way back does, which carries
  /// all the chunks but one.
  Cycle together() const {
    const Cycle first_send = scalar(10, 3) + costs_.varying_start(2);
    const Cycle next_start = costs_.varying_start(3);
    const Cycle work = first_send + scalar(7, 3) + 3 * next_start + costs_.combine_turns(length_);
    // The first relay may start after its chunk has come. A core that takes one value at a time
    // never makes up for the start of the second.
    const Cycle first_relay = costs_.copy_turns(chunk_) + scalar(6, 0) + next_start;
    const Cycle late =
        length_ > 1 ? std::max<Cycle>(first_relay - costs_.hop - costs_.relay, 0) : 0;
    const bool one_at_a_time = costs_.combine_turns(chunk_) == chunk_;
    const Cycle later = chunk_ > 3 && pes_ > 2 && one_at_a_time ? next_start : 0;
    const Cycle way_back = costs_.combining(length_ - chunk_) + detour_ * costs_.hop + costs_.relay;
    return std::max({work, first_send + way_back,
                     first_send + late + later + trip() + costs_.combining(chunk_)});
  }

  /// Each PE starts its own chunk only when it has relayed the one before. That takes one trip, and
  /// the last chunk then runs from the first PE to the last.
  Cycle in_order() const {
    const Cycle pause = costs_.varying_start(2) + 1;
    return scalar(14, 3) + 3 * costs_.varying_start(3) + trip() +
           (pes_ - 1) * (pause + costs_.hop + costs_.relay) + costs_.combining(length_);
  }

  /// A step waits for a chunk that set out when the step began, and then for both its threads.
  Cycle in_steps(bool combines) const {
    const ScalarSpec& spec = costs_.machine.scalar;
    const Cycle threads = 2 * (spec.launch + spec.resume) + spec.join;
    const Cycle loop = spec.loop + spec.branch + spec.jump + costs_.operation;
    const Cycle step = threads + loop + scalar(5, 5) + costs_.varying_start(2) +
                       costs_.varying_start(combines ? 3 : 2);
    const std::int64_t values = (pes_ - 1) * chunk_;
    const Cycle turns = 2 * (combines ? costs_.combine_turns(values) : costs_.copy_turns(values));
    return scalar(12, 12) + (pes_ - 1) * step + trip() + std::max(costs_.combining(values), turns);
  }

  std::int64_t pes_;
  std::int64_t length_;
  std::int64_t chunk_;   ///< The longest.
  std::int64_t detour_;  ///< The hops by which the way back is longer than the other links.
  bool is_band_;         ///< A row of a grid, whose share of the vector is known only in the run.
  const CollectiveCosts& costs_;
};

}  // namespace

ModelStages ring_stages(const CollectiveRequest& request, const CollectiveCosts& costs) {
  const auto [columns, rows] = request.grid;
  const FabricSpec& fabric = costs.machine.fabric;
  const RingLine column(rows, request.length, fabric.wrap_y != 0, false, costs);
  const RingLine row(columns, (request.length - 1) / rows + 1, fabric.wrap_x != 0, rows > 1, costs);
  const bool scatters = request.operation != Operation::all_gather;
  const bool gathers = request.operation != Operation::reduce_scatter;
  const int bus_queue = scatters || (rows > 1 && columns > 1) ? 2 : 0;

  ModelStages stages;
  if (scatters && rows > 1) stages.push_back(column.scatter("columns"));
  const auto add_row_stage = [&](ModelStage stage) {
    // On a grid, a row's band is known only in the run, and so are all the bounds within it.
    constexpr int band_operations = 14;
    if (rows > 1) stage.cycles += band_operations * costs.operation;
    stages.push_back(stage);
  };
  if (scatters && columns > 1) add_row_stage(row.scatter("rows"));
  if (gathers && columns > 1) add_row_stage(row.gather("gather rows", bus_queue, scatters));
  if (gathers && rows > 1)
    stages.push_back(column.gather("gather columns", bus_queue, scatters && columns == 1));
  return stages;
}

}  // namespace weft::commands
