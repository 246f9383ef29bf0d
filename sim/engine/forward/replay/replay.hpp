// Works out the values of one period after another, without the fabric.
//
// It keeps only the variables: what a period reads before it writes it. All else that a period
// writes is stale when the replay ends. So it hands the fabric back as it was *before* the last
// period that passed its guards. The ordinary engine then steps that period, which is known to go
// as the recorded one did, and so writes all the rest anew.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "engine/forward/replay/schedule.hpp"
#include "engine/workers.hpp"

namespace weft::engine::forward {

class Replay {
 public:
  /// At the cut where the recorded period ends. It uses up most of the recording. Throws a Refusal.
  Replay(fabric::Fabric& fabric, Recording& recording, Cookbook cookbook, Workers& workers,
         Budget& budget);

  std::int64_t passed() const { return passed_; }
  /// Whether the input streams have enough for another period.
  bool is_fed() const;
  /// Returns false if the next period would not go as the recorded one did.
  bool run_period();

  /// The place of a variable among those that change from period to period, if it is one.
  std::optional<std::size_t> find_changing(Coord pe, std::int32_t address) const;
  Bits value_now(std::size_t place) {
    return generation(passed_).variables[place / lane_count][place % lane_count];
  }

  /// Writes the values into the fabric, and returns how many periods that skips.
  std::int64_t hand_back();

 private:
  /// What changes, as one period begins. Three are kept: the one to hand back, the one that is
  /// being read, and the one that is being written.
  struct Generation {
    std::vector<Lanes> variables;
    std::vector<Bits> in_flight;
  };
  struct StreamWord {
    std::uint32_t place = 0;
    std::uint32_t stream = 0;
    std::uint32_t ordinal = 0;
  };

  Generation& generation(std::int64_t period) { return generations_[period % generations_.size()]; }
  Bits* all_kept() { return reinterpret_cast<Bits*>(kept_.data()); }
  std::vector<Bits> wire_up(Recording& recording, Cookbook&& used_up, Budget& budget);
  std::vector<std::uint32_t> place_tickets(const Cookbook& cookbook, std::vector<Bits>& unsent);
  void load(const Group& group);
  Bits value_of(const Node& variable, std::uint32_t pe) const;
  bool run(const Shift& shift);
  bool run(std::span<const Job> jobs, std::vector<Lanes>& scratch);

  fabric::Fabric& fabric_;
  const Recording& recording_;
  Workers& workers_;
  Schedule schedule_;
  std::vector<Reading> readings_;  ///< Of one PE after another.
  std::vector<std::uint32_t> first_readings_;
  /// Those of the groups, and then a word for each ticket that no PE sent. A *place* counts words.
  std::vector<Lanes> kept_;
  std::vector<Lanes> wires_;
  std::array<Generation, 3> generations_;
  std::vector<std::vector<Lanes>> scratches_;  ///< For each share of a shift.
  std::vector<std::uint32_t> left_in_flight_;  ///< Places.
  std::vector<StreamWord> streamed_in_;
  std::vector<std::vector<std::uint32_t>> streamed_out_;  ///< Places, for each stream.
  std::int64_t passed_ = 0;
};

}  // namespace weft::engine::forward
