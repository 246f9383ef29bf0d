#include "viewer/replay/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace weft::replay {
namespace {

constexpr std::int64_t words_per_visit = 512;

void append(std::string& list, std::string_view item) {
  if (!list.empty()) list += ',';
  list += item;
}

ColorSet colors_in_use(const PeState& state) {
  const TileState& tile = state.tile;
  ColorSet colors = 0;
  for (const CableLoad& cable : state.cables) colors |= color_bit(cable.end.color);
  for (const RouteState& route : tile.routes) colors |= color_bit(route.color);
  for (const PacketState& packet : tile.packets) colors |= color_bit(packet.color);
  for (const BufferState& buffer : tile.buffers) {
    if (buffer.kind != BufferState::Kind::notices) colors |= color_bit(buffer.color);
  }
  return colors;
}

}  // namespace

History::History(const Narrator& narrator, const Rect& focus,
                 std::optional<std::size_t> memory_share)
    : narrator_(narrator), memory_share_(memory_share) {
  for (const Coord pe : pes_of(focus)) pes_.push_back({pe});
}

void History::look(const fabric::Fabric& fabric, Cycle cycle) {
  for (Tracks& tracks : pes_) {
    read_pe(fabric, tracks.pe, cycle, state_);
    note_state(tracks, cycle);
    colors_ |= colors_in_use(state_);
    std::swap(tracks.state, state_);
    const std::span<const Word> memory = shown_memory(fabric, tracks.pe, memory_share_);
    note_memory(tracks, cycle, memory);
    visits_ += 1 + std::ssize(memory) / words_per_visit;
  }
}

void History::note(std::string& track, Cycle cycle, const std::string& change) {
  const std::string entry = fmt::format("[{},{}]", cycle, change);
  append(track, entry);
  bytes_ += entry.size() + 1;
}

void History::note_state(Tracks& tracks, Cycle cycle) {
  const PeState& old = tracks.state;
  if (state_.status != old.status) {
    note(tracks.activity, cycle, std::to_string(static_cast<int>(state_.status)));
  }
  if (state_.tile.threads != old.tile.threads || state_.tile.sockets != old.tile.sockets ||
      state_.tile.latest_task != old.tile.latest_task ||
      state_.tile.latest_launch != old.tile.latest_launch) {
    note(tracks.threads, cycle,
         fmt::format("{},{}", narrator_.phase(tracks.pe, state_),
                     pieces(narrator_.threads(tracks.pe, state_))));
  }
  if (state_.tile != old.tile || cycle == 0) note_tasks(tracks, cycle);
  if (state_.tile.buffers != old.tile.buffers || state_.tile.packets != old.tile.packets ||
      state_.wavelets != old.wavelets || state_.fifo_sizes != old.fifo_sizes ||
      state_.cables != old.cables) {
    note(tracks.queues, cycle, pieces(narrator_.queues(tracks.pe, state_)));
  }
  if (state_.tile.switches != old.tile.switches) {
    note(tracks.switches, cycle, pieces(narrator_.switches(state_)));
  }
  if (!have_same_router(state_.tile, old.tile)) {
    const auto [routes, filters, packets, sockets, by_compass] =
        narrator_.router(tracks.pe, state_);
    const std::array parts{pieces(routes), pieces(filters), pieces(packets), pieces(sockets)};
    note(tracks.router, cycle, fmt::format("{}", fmt::join(parts, ",")));
  }
}

void History::note_tasks(Tracks& tracks, Cycle cycle) {
  const std::optional<std::vector<TaskView>> tasks = narrator_.tasks(tracks.pe, state_);
  if (!tasks) return;
  const std::string now = pieces(*tasks);
  if (now != std::exchange(tracks.latest_tasks, now)) note(tracks.tasks, cycle, now);
}

void History::note_memory(Tracks& tracks, Cycle cycle, std::span<const Word> memory) {
  std::vector<Word>& old = tracks.words;
  old.resize(memory.size());
  if (std::equal(old.begin(), old.end(), memory.begin())) return;
  for (std::size_t start = 0; start < memory.size(); ++start) {
    // One unchanged word does not end a run, since half of a float often stays as it was.
    const auto differs = [&](std::size_t at) { return at < old.size() && old[at] != memory[at]; };
    if (!differs(start)) continue;
    std::size_t end = start + 1;
    while (differs(end) || differs(end + 1)) ++end;
    note(tracks.memory, cycle,
         fmt::format("{},[{}]", start, fmt::join(memory.subspan(start, end - start), ",")));
    start = end;
  }
  std::ranges::copy(memory, old.begin());
}

std::string History::pieces(const Json& items) {
  std::string list;
  for (const Json& item : items) {
    const auto [entry, is_new] = numbers_.try_emplace(compact_text(item), numbers_.size());
    if (is_new) {
      append(pieces_, entry->first);
      bytes_ += entry->first.size() + 1;
    }
    append(list, std::to_string(entry->second));
  }
  return '[' + list + ']';
}

std::string History::json_text() const {
  std::string pes;
  for (const Tracks& tracks : pes_) {
    append(pes, fmt::format(R"({{"words":{},"activity":[{}],"threads":[{}],"queues":[{}],)"
                            R"("switches":[{}],"router":[{}],"tasks":[{}],"memory":[{}]}})",
                            tracks.words.size(), tracks.activity, tracks.threads, tracks.queues,
                            tracks.switches, tracks.router, tracks.tasks, tracks.memory));
  }
  return fmt::format(R"({{"pieces":[{}],"pes":[{}]}})", pieces_, pes);
}

}  // namespace weft::replay
