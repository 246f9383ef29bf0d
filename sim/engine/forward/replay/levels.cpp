#include "engine/forward/replay/levels.hpp"

#include <algorithm>

namespace weft::engine::forward {

Levels::Levels(Recording& recording, const Cookbook& cookbook) : firsts_{0} {
  for (const PeRecording& pe : recording.pes)
    firsts_.push_back(firsts_.back() + pe.receives.size());
  tickets_.resize(firsts_.back());
  for (std::size_t pe = 0; pe < recording.pes.size(); ++pe) {
    const std::vector<std::uint32_t>& numbers = cookbook.reduction_of(pe).numbers.receives;
    const std::vector<TicketId> receives = std::move(recording.pes[pe].receives);
    for (std::size_t i = 0; i < numbers.size(); ++i)
      tickets_[firsts_[pe] + numbers[i]] = receives[i];
  }

  // A receive counts as no lower than those before it on its socket, so that a send need only ask
  // about the last that it is made from. All of those were sent before it was.
  constexpr Level unknown = ~Level{0};
  levels_.assign(tickets_.size(), unknown);
  std::vector<Level> of_ticket(recording.tickets.size(), 1);
  const auto level_of = [&](std::size_t pe, std::uint32_t receive) {
    Level* levels = &levels_[firsts_[pe]];
    if (levels[receive] != unknown) return levels[receive];
    const std::uint32_t first =
        std::ranges::upper_bound(cookbook.recipe_of(pe).first_receives, receive)[-1];
    std::uint32_t next = receive;
    while (next > first && levels[next - 1] == unknown) --next;
    for (Level level = next > first ? levels[next - 1] : 0; next <= receive; ++next)
      levels[next] = level = std::max(level, of_ticket[tickets_[firsts_[pe] + next]]);
    return levels[receive];
  };
  for (std::size_t id = 0; id < of_ticket.size(); ++id) {
    const Ticket& ticket = recording.tickets[id];
    if (ticket.origin != Ticket::Origin::sent) continue;
    const std::uint32_t send = cookbook.reduction_of(ticket.source).numbers.sends[ticket.ordinal];
    for (const std::uint32_t receive : cookbook.recipe_of(ticket.source).needs[send])
      of_ticket[id] = std::max(of_ticket[id], level_of(ticket.source, receive) + 1);
  }
  for (std::size_t pe = 0; pe < recording.pes.size(); ++pe) {
    for (std::uint32_t end = firsts_[pe + 1] - firsts_[pe]; end > 0; --end) level_of(pe, end - 1);
  }
}

}  // namespace weft::engine::forward
