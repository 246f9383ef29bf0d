// What one rank's tiles say at the end of a run, apart from what there is one of for each tile.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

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
};

std::string pack_findings(const Findings& findings);
Findings unpack_findings(const std::string& bytes);

}  // namespace weft::engine
