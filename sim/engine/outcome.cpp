#include "engine/outcome.hpp"

#include <algorithm>
#include <map>

#include "fabric/inspect.hpp"

namespace weft::engine {
namespace {

class FabricMemories final : public Memories {
 public:
  explicit FabricMemories(std::shared_ptr<fabric::Fabric> fabric) : fabric_(std::move(fabric)) {}

  std::vector<Word> read(std::span<const Slice> slices) const override {
    std::size_t total = 0;
    for (const Slice& slice : slices) total += slice.words;
    std::vector<Word> words(total);
    Word* next = words.data();
    for (const Slice& slice : slices) {
      next = std::copy_n(fabric_->tile(slice.pe)->memory() + slice.address, slice.words, next);
    }
    return words;
  }

 private:
  std::shared_ptr<fabric::Fabric> fabric_;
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
void for_each_tile(const fabric::Fabric& fabric, const Visit& visit) {
  for (int y = fabric.rows().begin; y < fabric.rows().end; ++y) {
    for (int x = 0; x < fabric.width(); ++x) visit(Coord{x, y}, fabric.tile({x, y}));
  }
}

}  // namespace

Outcome read_outcome(const std::shared_ptr<fabric::Fabric>& fabric, fabric::Journal journal,
                     Cycle limit, bool interrupted) {
  const fabric::Surroundings& world = fabric->world();
  const Grid<std::uint32_t>& kinds = fabric->image().kind_of;
  Outcome outcome{.cycles = journal.moved_until,
                  .wavelet_hops = journal.hops,
                  .phases = fabric::empty_phases(fabric->image()),
                  .fault = journal.fault,
                  .snapshot = {.state_of = {kinds.width, kinds.height}},
                  .usage = {kinds.width, kinds.height},
                  .outputs = world.words_received,
                  .memories = std::make_shared<FabricMemories>(fabric)};

  bool moving = false;
  StateTable table(outcome.snapshot.states);
  TileState state;
  for_each_tile(*fabric, [&](Coord at, fabric::Tile* tile) {
    fabric::describe(tile, state);
    outcome.snapshot.state_of[at] = table.number_of(state);
    if (tile == nullptr) return;
    moving = moving || fabric::can_move(*tile);
    outcome.cycles = std::max(outcome.cycles, fabric::busy_until(*tile, world.epoch));
    fabric::add_phases(*tile, outcome.phases);
  });

  if (interrupted) {
    outcome.ending = Ending::interrupted;
    outcome.fault.reset();  // It may not have been the earliest.
  } else if (outcome.fault) {
    outcome.ending = Ending::fault;
    outcome.cycles = outcome.fault->cycle;
  } else if (moving || outcome.cycles > limit) {
    outcome.ending = Ending::cycle_limit;
    outcome.cycles = limit;
  } else if (!std::ranges::all_of(outcome.snapshot.states, fabric::at_rest)) {
    outcome.ending = Ending::deadlock;
  }

  for_each_tile(*fabric, [&](Coord at, fabric::Tile* tile) {
    outcome.usage[at] =
        fabric::usage_of(tile, outcome.snapshot.at(at), world.epoch, outcome.cycles);
  });
  for (const auto& [where, count] : journal.losses) {
    const auto& [pe, color, port] = where;
    outcome.losses.push_back({pe, color, port, count});
  }
  journal.trim_prints();
  outcome.prints = std::move(journal.prints);
  outcome.prints_left_out = journal.prints_left_out;
  for (std::size_t i = 0; i < world.words_sent.size(); ++i) {
    outcome.inputs_unsent.push_back(
        static_cast<std::int64_t>(world.setup->inputs[i].words.size() - world.words_sent[i]));
  }
  return outcome;
}

}  // namespace weft::engine
