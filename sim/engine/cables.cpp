// A cable may join any two tiles, so it breaks the rule that nothing travels more than a hop a
// cycle. But a wavelet takes some cycles to cross it, and no window is longer than those. What was
// sent in one window is therefore needed no sooner than the next, and is carried over between the
// two.
#include "engine/findings.hpp"
#include "engine/scheduler.hpp"

namespace weft::engine {

void Scheduler::carry_cables(Tick next) {
  using Loads = decltype(fabric::Surroundings::cable_starts);
  const std::vector<Cable>& cables = fabric_.world().setup->cables;
  const auto land = [&](const Loads& loads) {
    for (int cable = 0; cable < std::ssize(cables); ++cable) {
      const Coord end = cables[cable].to.pe;
      if (loads[cable].empty() || !part_.own.contains(end.y)) continue;
      fabric_.land(cable, loads[cable]);
      agenda(end.y).book(next, end.x);
      booked_.include(end.y);
    }
  };
  Loads& sent = fabric_.world().cable_starts;
  if (part_.ranks.count() == 1) {
    land(sent);
  } else {
    for (const std::string& bytes : part_.ranks.gather(pack(sent))) land(unpack<Loads>(bytes));
  }
  for (auto& load : sent) load.clear();
}

}  // namespace weft::engine
