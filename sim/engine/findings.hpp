// What one rank's tiles say at the end of a run, apart from what there is one of for each tile,
// and how that travels between ranks. No header includes it.
#pragma once

#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/tuple.hpp>
#include <cereal/types/vector.hpp>
#include <cstdint>
#include <vector>

#include "engine/ranks/packing.hpp"
#include "fabric/journal.hpp"

namespace weft::engine {

struct Findings {
  fabric::Journal journal;
  Cycle busy_until = 0;
  bool moving = false;
  std::vector<TileState> states;
  std::vector<PhaseTimes> phases;
  std::vector<std::size_t> words_sent;
  std::vector<std::vector<std::uint32_t>> words_received;
  std::vector<std::int64_t> left_on_cables;
};

}  // namespace weft::engine

namespace cereal {

/// All ranks run one binary, so plain structs travel as they lie in memory.
template <class Archive, class T>
requires std::is_class_v<T> && std::is_aggregate_v<T> && std::is_trivially_copyable_v<T>
void serialize(Archive& archive, T& plain) { archive(binary_data(&plain, sizeof plain)); }

template <class Archive>
void serialize(Archive& archive, weft::Fault& fault) {
  archive(fault.kind, fault.cycle, fault.pe, fault.pc, fault.other_pc, fault.value, fault.bound,
          fault.color, fault.text, fault.writes);
}

template <class Archive>
void serialize(Archive& archive, weft::Print& print) {
  archive(print.cycle, print.pe, print.text);
}

template <class Archive>
void serialize(Archive& archive, weft::TileState& state) {
  archive(state.threads, state.ended_pc, state.buffers, state.switches, state.torn_down,
          state.routes, state.sockets, state.filters, state.packets, state.active_tasks,
          state.blocked_tasks, state.started_tasks, state.latest_task, state.latest_launch,
          state.last_sends);
}

template <class Archive>
void serialize(Archive& archive, weft::PhaseTimes& phase) {
  archive(phase.name, phase.count, phase.last, phase.total);
}

template <class Archive>
void serialize(Archive& archive, weft::engine::Findings& found) {
  weft::fabric::Journal& journal = found.journal;
  archive(journal.hops, journal.combinations, journal.runs, journal.moved_until, journal.fault,
          journal.excused, journal.losses, journal.prints, journal.prints_left_out,
          found.busy_until, found.moving, found.states, found.phases, found.words_sent,
          found.words_received, found.left_on_cables);
}

}  // namespace cereal
