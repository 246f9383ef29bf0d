// What `--at` shows: where the PEs stand at one cycle.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "viewer/replay/narrator.hpp"

namespace weft::replay {

struct VariableView {
  std::string name;
  Type type;
  std::vector<Bits> values;  ///< As many as are shown.
  std::size_t elements = 0;
};

struct PeView {
  Coord pe;
  std::vector<std::string> regions;
  PeStatus status;
  std::optional<std::string> phase;
  std::vector<ThreadView> threads;
  std::vector<QueueView> queues;
  std::vector<SwitchView> switches;
  RouterView router;
  std::vector<VariableView> variables;
  std::optional<std::vector<TaskView>> tasks;
};

struct LastState {
  Cycle cycle = 0;
  std::array<std::int64_t, status_names.size()> census{};  ///< Of the whole fabric's PEs.
  std::optional<Rect> focus;                               ///< If those shown are not all.
  std::optional<std::size_t> memory_share;
  std::vector<PeView> pes;
};

LastState read_state(const fabric::Fabric& fabric, const Narrator& narrator, Cycle cycle,
                     const Rect& focus);

std::string state_text(const LastState& state);
Json state_json(const LastState& state);

}  // namespace weft::replay
