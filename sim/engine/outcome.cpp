#include "engine/outcome.hpp"

#include <algorithm>
#include <map>

#include "engine/findings.hpp"
#include "fabric/observe/inspect.hpp"

namespace weft::engine {
namespace {

/// Fills in, on every rank, the values that each has set in an array of zeros.
template <class T>
void overlay(Ranks& ranks, std::vector<T>& values) {
  ranks.overlay(std::as_writable_bytes(std::span(values)));
}

class FabricMemories final : public Memories {
 public:
  explicit FabricMemories(std::shared_ptr<Part> part) : part_(std::move(part)) {}

  std::vector<Word> read(std::span<const Slice> slices) const override {
    part_->ranks.least({});  // Notices a rank that has given up.
    std::size_t total = 0;
    for (const Slice& slice : slices) total += slice.words;
    std::vector<Word> words(total);
    for (Word* next = words.data(); const Slice& slice : slices) {
      if (part_->own.contains(slice.pe.y)) {
        std::copy_n(part_->fabric.tile(slice.pe)->memory() + slice.address, slice.words, next);
      }
      next += slice.words;
    }
    overlay(part_->ranks, words);
    return words;
  }

 private:
  std::shared_ptr<Part> part_;
};

/// Numbers the distinct states in the order in which they first appear.
class StateTable {
 public:
  explicit StateTable(std::vector<TileState>& states) : states_(states) {}

  std::uint32_t number_of(const TileState& state) {
    if (states_.empty() || states_[latest_] != state) {
      const auto [entry, is_new] = numbers_.try_emplace(state, states_.size());
      if (is_new) states_.push_back(state);
      latest_ = entry->second;
    }
    return latest_;
  }

 private:
  std::vector<TileState>& states_;
  std::map<TileState, std::uint32_t> numbers_;
  std::uint32_t latest_ = 0;
};

template <class Visit>
void for_each_tile(const Part& part, const Visit& visit) {
  for (int y = part.own.begin; y < part.own.end; ++y) {
    for (int x = 0; x < part.fabric.width(); ++x) visit(Coord{x, y}, part.fabric.tile({x, y}));
  }
}

/// Sets `state_of`, for this rank's tiles, to index the states found.
Findings inspect(const Part& part, fabric::Journal journal, Grid<std::uint32_t>& state_of) {
  const fabric::Surroundings& world = part.fabric.world();
  const fabric::PhaseNumbers phase_numbers = fabric::number_phases(part.fabric.image());
  Findings found{.journal = std::move(journal),
                 .phases = fabric::empty_phases(part.fabric.image()),
                 .words_sent = world.words_sent,
                 .words_received = world.words_received};
  for (const auto& waiting : world.cable_ends) found.left_on_cables.push_back(std::ssize(waiting));
  StateTable table(found.states);
  TileState state;
  for_each_tile(part, [&](Coord at, fabric::Tile* tile) {
    fabric::describe(tile, state);
    state_of[at] = table.number_of(state);
    if (tile == nullptr) return;
    found.moving = found.moving || fabric::can_move(*tile, at);
    found.busy_until = std::max(found.busy_until, fabric::busy_until(*tile, world.epoch));
    fabric::add_phases(*tile, phase_numbers, found.phases);
  });
  return found;
}

/// The findings of all ranks, as one process would have made them; `state_of` likewise.
Findings pool(const Part& part, const Findings& mine, Grid<std::uint32_t>& state_of) {
  Findings all{.phases = fabric::empty_phases(part.fabric.image()),
               .words_sent = mine.words_sent,
               .words_received = mine.words_received,
               .left_on_cables = mine.left_on_cables};
  StateTable table(all.states);
  for (const std::string& bytes : part.ranks.gather(pack(mine))) {
    const auto theirs = unpack<Findings>(bytes);
    all.journal.merge(theirs.journal);
    all.busy_until = std::max(all.busy_until, theirs.busy_until);
    all.moving |= theirs.moving;
    for (const TileState& state : theirs.states) table.number_of(state);
    for (std::size_t i = 0; i < all.phases.size(); ++i)
      fabric::merge_phase(all.phases[i], theirs.phases[i]);
    // Each of these is counted by one rank, and is 0 on the others.
    std::ranges::transform(all.words_sent, theirs.words_sent, all.words_sent.begin(),
                           std::ranges::max);
    std::ranges::transform(all.left_on_cables, theirs.left_on_cables, all.left_on_cables.begin(),
                           std::ranges::max);
    for (std::size_t i = 0; i < all.words_received.size(); ++i) {
      if (!theirs.words_received[i].empty()) all.words_received[i] = theirs.words_received[i];
    }
  }
  for_each_tile(part, [&](Coord at, fabric::Tile*) {
    state_of[at] = table.number_of(mine.states[state_of[at]]);
  });
  overlay(part.ranks, state_of.cells);
  return all;
}

std::pair<Ending, Cycle> ending_of(const Findings& found, Cycle limit, bool interrupted,
                                   std::optional<HostsEnding> hosts) {
  const Cycle last = std::max(found.busy_until, found.journal.moved_until);
  if (interrupted) return {Ending::interrupted, last};
  if (found.journal.fault) return {Ending::fault, found.journal.fault->cycle};
  if (hosts) return {hosts->ending, hosts->cycles};
  if (found.moving || last > limit) return {Ending::cycle_limit, limit};
  const bool at_rest = std::ranges::all_of(found.states, fabric::at_rest);
  return {at_rest ? Ending::finished : Ending::deadlock, last};
}

}  // namespace

std::shared_ptr<const Memories> memories_of(std::shared_ptr<Part> part) {
  return std::make_shared<FabricMemories>(std::move(part));
}

Outcome read_outcome(const std::shared_ptr<Part>& part, fabric::Journal journal, Cycle limit,
                     bool interrupted, std::optional<HostsEnding> hosts) {
  const fabric::Surroundings& world = part->fabric.world();
  const Grid<std::uint32_t>& kinds = part->fabric.image().kind_of;
  Grid<std::uint32_t> state_of(kinds.width, kinds.height);
  Findings found = inspect(*part, std::move(journal), state_of);
  if (part->ranks.count() > 1) found = pool(*part, found, state_of);
  // Free instructions run as the turn before them ends, which may be past the limit.
  std::erase_if(found.journal.prints, [&](const Print& print) { return print.cycle > limit; });
  if (found.journal.fault && found.journal.fault->cycle > limit) found.journal.fault.reset();
  found.journal.trim_prints();

  const auto [ending, cycles] = ending_of(found, limit, interrupted, hosts);
  const fabric::RunCounts counts = fabric::count_events(part->fabric.image(), found.journal);
  Outcome outcome{.ending = ending,
                  .cycles = cycles,
                  .wavelet_hops = counts.all.link_wavelets,
                  .counts = counts,
                  .phases = std::move(found.phases),
                  .fault = interrupted ? std::nullopt : found.journal.fault,
                  .snapshot = {std::move(found.states), std::move(state_of)},
                  .usage = {kinds.width, kinds.height},
                  .prints = std::move(found.journal.prints),
                  .prints_left_out = found.journal.prints_left_out,
                  .outputs = std::move(found.words_received),
                  .left_on_cables = std::move(found.left_on_cables),
                  .memories = memories_of(part)};
  for_each_tile(*part, [&](Coord at, fabric::Tile* tile) {
    outcome.usage[at] =
        fabric::usage_of(tile, outcome.snapshot.at(at), world.epoch, outcome.cycles);
  });
  overlay(part->ranks, outcome.usage.cells);
  for (const auto& [where, excused] : found.journal.excused) {
    if (excused.cycle <= limit) outcome.excused.push_back(excused);
  }
  std::ranges::stable_sort(outcome.excused, &Fault::comes_before);
  for (const auto& [where, count] : found.journal.losses) {
    const auto& [pe, color, port] = where;
    outcome.losses.push_back({pe, color, port, count});
  }
  for (std::size_t i = 0; i < world.setup->inputs.size(); ++i) {
    outcome.inputs_unsent.push_back(
        static_cast<std::int64_t>(world.setup->inputs[i].words.size() - found.words_sent[i]));
  }
  return outcome;
}

}  // namespace weft::engine
