#include "engine/forward/replay/replay.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/computer.hpp"

namespace weft::engine::forward {
namespace {

/// A shift with fewer steps is over before another thread has woken.
constexpr std::int64_t least_shared_steps = 4096;

Word* words_of_cell(const fabric::Fabric& fabric, std::uint32_t pe, const Node& cell) {
  return fabric.tiles()[pe]->memory() + static_cast<std::int32_t>(cell.arguments[0]);
}

}  // namespace

Replay::Replay(fabric::Fabric& fabric, Recording& recording, Cookbook cookbook, Workers& workers,
               Budget& budget)
    : fabric_(fabric), recording_(recording), workers_(workers) {
  // So that the memory of a recording can serve for its replay, each part goes as soon as it may.
  const std::int64_t recorded_bytes = budget.taken();
  for (PeRecording& pe : recording.pes) {
    first_readings_.push_back(readings_.size());
    std::ranges::copy(std::exchange(pe.readings, {}), std::back_inserter(readings_));
  }
  const std::vector<Bits> unsent = wire_up(recording, std::move(cookbook), budget);
  Tickets().swap(recording.tickets);  // Boost 1.74 cannot assign to a deque that was never used.
  release_freed_memory();
  budget.give_back(recorded_bytes);

  const Group& end = schedule_.end;
  budget.take(sizeof(Reading) * readings_.size() +
              sizeof(Lanes) * (end.kept + generations_.size() * end.changing));
  budget.check();
  kept_.resize(end.kept + unsent.size() / lane_count + 1);
  std::ranges::copy(unsent, all_kept() + std::size_t{end.kept} * lane_count);
  for (Generation& each : generations_) {
    each.variables.resize(end.changing);
    for (const Bits* payload : recording.payloads) each.in_flight.push_back(*payload);
  }
  workers.run(static_cast<int>(schedule_.groups.size()),
              [&](int group) { load(schedule_.groups[group]); });
  std::uint32_t scratch = 0;
  for (const Routine& routine : schedule_.routines) scratch = std::max(scratch, routine.scratch);
  scratches_.assign(workers.count() > 1 ? 4 * workers.count() : 1, std::vector<Lanes>(scratch));
}

/// Makes the schedule, and finds where each wavelet is to come from. Returns the values of the
/// tickets that no PE sent.
std::vector<Bits> Replay::wire_up(Recording& recording, Cookbook&& used_up, Budget& budget) {
  const Cookbook cookbook = std::move(used_up);  // So that it is freed on return.
  release_freed_memory();
  const Levels levels(recording, cookbook);
  release_freed_memory();
  schedule_ = Schedule(cookbook, levels, budget);
  std::vector<Bits> unsent;
  const std::vector<std::uint32_t> places = place_tickets(cookbook, unsent);

  budget.take(sizeof(Lanes) * schedule_.end.wires);
  budget.check();
  wires_.resize(schedule_.end.wires);
  for (const Group& group : schedule_.groups) {
    for (int lane = 0; lane < group.lanes; ++lane) {
      const std::span<const TicketId> tickets = levels.tickets_of_receives(group.pes[lane]);
      for (std::uint32_t slot = group.wires;
           const std::uint32_t receive : schedule_.routines[group.routine].wires)
        wires_[slot++][lane] = places[tickets[receive]];
    }
  }
  for (const TicketId ticket : recording.left_in_flight) left_in_flight_.push_back(places[ticket]);
  for (const std::vector<TicketId>& tickets : recording.streamed_out) {
    std::vector<std::uint32_t>& of_stream = streamed_out_.emplace_back();
    for (const TicketId ticket : tickets) of_stream.push_back(places[ticket]);
  }
  return unsent;
}

/// The place of each ticket's value in `kept_`. Those that no PE sent have theirs put in `unsent`.
std::vector<std::uint32_t> Replay::place_tickets(const Cookbook& cookbook,
                                                 std::vector<Bits>& unsent) {
  struct Seat {
    const Routine* routine = nullptr;
    std::uint32_t place = 0;  ///< Of its first kept slot.
  };
  std::vector<Seat> seats(recording_.pes.size());
  for (const Group& group : schedule_.groups) {
    for (int lane = 0; lane < group.lanes; ++lane)
      seats[group.pes[lane]] = {&schedule_.routines[group.routine], group.kept * lane_count + lane};
  }

  std::vector<std::uint32_t> places;
  places.reserve(recording_.tickets.size());
  for (std::uint32_t next = schedule_.end.kept * lane_count;
       const Ticket& ticket : recording_.tickets) {
    if (ticket.origin == Ticket::Origin::sent) {
      const auto& [routine, place] = seats[ticket.source];
      const std::uint32_t send = cookbook.reduction_of(ticket.source).numbers.sends[ticket.ordinal];
      places.push_back(place + routine->sends[send] * lane_count);
      continue;
    }
    if (ticket.origin == Ticket::Origin::stream)
      streamed_in_.push_back({next, ticket.source, ticket.ordinal});
    unsent.push_back(ticket.value);
    places.push_back(next++);
  }
  return places;
}

/// As the period after the recorded one begins.
Bits Replay::value_of(const Node& variable, std::uint32_t pe) const {
  if (variable.kind == Node::Kind::cell)
    return fabric::load(words_of_cell(fabric_, pe, variable), Type::raw);
  const auto [value, step, is_row_id] = readings_[first_readings_[pe] + variable.arguments[0]];
  if (variable.arguments[1] == Node::step) return step;
  return static_cast<Bits>((value + step) >> (variable.arguments[1] == Node::high ? 32 : 0));
}

void Replay::load(const Group& group) {
  const Routine& routine = schedule_.routines[group.routine];
  for (int lane = 0; lane < group.lanes; ++lane) {
    const std::uint32_t pe = group.pes[lane];
    for (const auto& [variable, slot] : routine.fixed)
      kept_[group.kept + slot][lane] = value_of(variable, pe);
    for (std::uint32_t slot = group.changing; const Node& variable : routine.changing)
      generation(0).variables[slot++][lane] = value_of(variable, pe);
  }
}

std::optional<std::size_t> Replay::find_changing(Coord pe, std::int32_t address) const {
  const std::size_t number = fabric_.image().kind_of.index(pe);
  const Node cell{.kind = Node::Kind::cell, .arguments = {static_cast<std::uint32_t>(address)}};
  for (const Group& group : schedule_.groups) {
    const std::vector<Node>& changing = schedule_.routines[group.routine].changing;
    const auto lane = std::ranges::find(group.pes, number) - group.pes.begin();
    if (lane >= group.lanes) continue;
    const auto found = std::ranges::find(changing, cell);
    if (found != changing.end())
      return (group.changing + (found - changing.begin())) * lane_count + lane;
  }
  return std::nullopt;
}

bool Replay::is_fed() const {
  const fabric::Surroundings& world = fabric_.world();
  for (std::size_t stream = 0; stream < world.words_sent.size(); ++stream) {
    const std::size_t wanted = (passed_ + 1) * recording_.streamed_in[stream];
    if (world.words_sent[stream] + wanted > world.words_of(stream).size()) return false;
  }
  return true;
}

bool Replay::run_period() {
  fabric::Surroundings& world = fabric_.world();
  Bits* kept = all_kept();
  std::ranges::copy(generation(passed_).in_flight,
                    kept + std::size_t{schedule_.end.kept} * lane_count);
  for (const auto& [place, stream, ordinal] : streamed_in_) {
    const std::size_t first = world.words_sent[stream] + passed_ * recording_.streamed_in[stream];
    kept[place] = world.words_of(stream)[first + ordinal];
  }
  if (!std::ranges::all_of(schedule_.shifts, [&](const Shift& shift) { return run(shift); }))
    return false;

  const auto value_at = [&](std::uint32_t place) { return kept[place]; };
  std::ranges::transform(left_in_flight_, generation(++passed_).in_flight.begin(), value_at);
  for (std::size_t stream = 0; stream < streamed_out_.size(); ++stream)
    std::ranges::transform(streamed_out_[stream], std::back_inserter(world.words_received[stream]),
                           value_at);
  return true;
}

bool Replay::run(const Shift& shift) {
  if (!run(shift.in_turn, scratches_.front())) return false;
  const std::span<const Job> jobs = shift.side_by_side;
  const std::size_t shares = scratches_.size();
  if (shares == 1 || shift.steps < least_shared_steps) return run(jobs, scratches_.front());
  std::atomic<bool> passes = true;
  workers_.run(static_cast<int>(shares), [&](int share) {
    const std::size_t first = share * jobs.size() / shares;
    if (!run(jobs.subspan(first, (share + 1) * jobs.size() / shares - first), scratches_[share]))
      passes = false;
  });
  return passes;
}

bool Replay::run(std::span<const Job> jobs, std::vector<Lanes>& scratch) {
  Lanes* before = generation(passed_).variables.data();
  Lanes* after = generation(passed_ + 1).variables.data();
  for (const Job& job : jobs) {
    const Group& group = schedule_.groups[job.group];
    Routine& routine = schedule_.routines[group.routine];
    const Spaces spaces{
        {routine.constants.data(), scratch.data(), kept_.data() + group.kept,
         before + group.changing, after + group.changing, wires_.data() + group.wires},
        all_kept(),
        group.lanes};
    if (!routine.stages[job.stage].run(spaces) && job.is_final) return false;
  }
  return true;
}

std::int64_t Replay::hand_back() {
  if (passed_ == 0) return 0;
  const std::int64_t skipped = passed_ - 1;
  const Generation& handed = generation(skipped);
  workers_.run(static_cast<int>(schedule_.groups.size()), [&](int index) {
    const Group& group = schedule_.groups[index];
    for (int lane = 0; lane < group.lanes; ++lane) {
      for (std::uint32_t slot = group.changing;
           const Node& variable : schedule_.routines[group.routine].changing) {
        const Bits value = handed.variables[slot++][lane];
        if (variable.kind == Node::Kind::cell)
          fabric::store(words_of_cell(fabric_, group.pes[lane], variable), Type::raw, value);
      }
    }
  });
  for (std::size_t i = 0; i < handed.in_flight.size(); ++i)
    *recording_.payloads[i] = handed.in_flight[i];
  for (std::size_t pe = 0; pe < recording_.pes.size(); ++pe) {
    if (const std::optional<Reading>& latch = recording_.pes[pe].latch)
      fabric_.tiles()[pe]->core().counter_latch = (latch->value + skipped * latch->step) >> 16;
  }
  fabric::Surroundings& world = fabric_.world();
  for (std::size_t stream = 0; stream < world.words_sent.size(); ++stream)
    world.words_sent[stream] += skipped * recording_.streamed_in[stream];
  for (std::size_t stream = 0; stream < streamed_out_.size(); ++stream) {
    std::vector<std::uint32_t>& words = world.words_received[stream];
    words.resize(words.size() - streamed_out_[stream].size());
  }
  return skipped;
}

}  // namespace weft::engine::forward
