#include "engine/forward/rows/tape.hpp"

#include <algorithm>
#include <tuple>

namespace weft::engine::forward {
namespace {

using Entry = Tape::Entry;

/// Splices the recipes, by putting in place of each receive the send that its ticket names. Here a
/// slot is just the number of the entry that fills it.
class Splicer {
 public:
  Splicer(const Recording& recording, const Cookbook& cookbook, Budget& budget, Tape& tape)
      : recording_(recording), budget_(budget), tape_(tape), places_(recording.pes.size()) {
    for (std::uint32_t pe = 0; pe < recording.pes.size(); ++pe) {
      if (cookbook.reduction_numbers[pe] == 0) continue;
      places_[pe] = pes_.size();
      tape.pes.push_back(pe);
      SplicedPe& spliced = pes_.emplace_back(
          SplicedPe{recording.pes[pe], cookbook.reduction_of(pe).numbers, cookbook.recipe_of(pe)});
      spliced.entries.assign(spliced.recipe.nodes.size(), none);
      spliced.tickets.resize(spliced.recipe.receives());
      for (std::size_t i = 0; i < spliced.tickets.size(); ++i)
        spliced.tickets[spliced.numbers.receives[i]] = spliced.recorded.receives[i];
      budget.take(sizeof(std::uint32_t) * (spliced.entries.size() + spliced.tickets.size()));
      budget.check();
    }
  }

  void splice() {
    give_all();
    std::vector<Entry> stores;
    for (std::uint32_t place = 0; place < pes_.size(); ++place) {
      const Recipe& recipe = pes_[place].recipe;
      for (const NodeId guard : recipe.guards)
        add({.kind = Entry::Kind::guard, .slot = work_out({place, guard})});
      for (const auto& [variable, value] : recipe.changes) {
        const Node& cell = recipe.nodes[variable];
        if (cell.kind != Node::Kind::cell) continue;
        stores.push_back({.kind = Entry::Kind::store,
                          .slot = work_out({place, value}),
                          .arguments = {place, cell.arguments[0]}});
      }
    }
    tape_.first_store = tape_.entries.size();
    for (const Entry& store : stores) add(store);
  }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  /// A PE that has a recipe.
  struct SplicedPe {
    const PeRecording& recorded;
    const Transfers& numbers;
    const Recipe& recipe;
    std::vector<TicketId> tickets;       ///< Of each receive.
    std::vector<std::uint32_t> entries;  ///< Of each node that has been worked out.
  };
  struct Value {
    std::uint32_t place;  ///< In `pes_`.
    NodeId node;
  };

  /// In the order of their tickets, each of which comes after all that it was made from.
  void give_all() {
    std::vector<std::tuple<TicketId, std::uint32_t, std::uint32_t>> gifts;
    for (std::uint32_t stream = 0; stream < recording_.streamed_out.size(); ++stream) {
      for (std::uint32_t ordinal = 0; const TicketId ticket : recording_.streamed_out[stream])
        gifts.emplace_back(ticket, stream, ordinal++);
    }
    std::ranges::sort(gifts);
    for (const auto& [id, stream, ordinal] : gifts) {
      const Ticket& ticket = recording_.tickets[id];
      const std::uint32_t slot =
          ticket.origin == Ticket::Origin::sent ? work_out(sent_on(ticket)) : unsent(id);
      add({.kind = Entry::Kind::give, .slot = slot, .arguments = {stream, ordinal}});
    }
  }

  Value sent_on(const Ticket& ticket) const {
    const SplicedPe& sender = pes_[places_[ticket.source]];
    return {places_[ticket.source], sender.recipe.sends[sender.numbers.sends[ticket.ordinal]]};
  }

  std::uint32_t& entry_of(Value value) { return pes_[value.place].entries[value.node]; }

  /// Depth first, with a stack of its own, since a sum may be thousands of additions deep.
  std::uint32_t work_out(Value wanted) {
    for (stack_.assign(1, wanted); !stack_.empty();) {
      const Value top = stack_.back();
      if (entry_of(top) == none) entry_of(top) = try_to_add(top);
      if (entry_of(top) != none) stack_.pop_back();
    }
    return entry_of(wanted);
  }

  /// Gives `none` if it has put something on the stack that must come first.
  std::uint32_t need(Value value) {
    if (entry_of(value) == none) stack_.push_back(value);
    return entry_of(value);
  }

  std::uint32_t try_to_add(Value value) {
    const SplicedPe& spliced = pes_[value.place];
    const Node& node = spliced.recipe.nodes[value.node];
    const auto [first, second, third] = node.arguments;
    switch (node.kind) {
      case Node::Kind::constant: return add({.arguments = {first}});
      case Node::Kind::cell:
        return add({.kind = Entry::Kind::load, .arguments = {value.place, first}});
      case Node::Kind::reading: {
        const Reading& reading = spliced.recorded.readings[first];
        if (reading.is_row_id)
          return add({.kind = Entry::Kind::row_id, .arguments = {value.place}});
        return add(
            {.arguments = {static_cast<Bits>(reading.value >> (second == Node::high ? 32 : 0))}});
      }
      case Node::Kind::received: {
        const Ticket& ticket = recording_.tickets[spliced.tickets[first]];
        return ticket.origin == Ticket::Origin::sent ? need(sent_on(ticket))
                                                     : unsent(spliced.tickets[first]);
      }
      case Node::Kind::operation: break;
    }
    const std::array from{need({value.place, first}), need({value.place, second}),
                          need({value.place, third})};
    if (std::ranges::count(from, none) > 0) return none;
    return add({Entry::Kind::operation, node.op, node.type, 0, from});
  }

  /// All who receive a multicast share one entry.
  std::uint32_t unsent(TicketId id) {
    const Ticket& ticket = recording_.tickets[id];
    if (unsent_[id] != none) return unsent_[id];
    return unsent_[id] = add(ticket.origin == Ticket::Origin::constant
                                 ? Entry{.arguments = {ticket.value}}
                                 : Entry{.kind = Entry::Kind::take,
                                         .arguments = {ticket.source, ticket.ordinal}});
  }

  std::uint32_t add(const Entry& entry) {
    budget_.take(sizeof entry + sizeof(std::uint32_t));  // And its part in sharing the slots.
    if (tape_.entries.size() % 4096 == 0) budget_.check();
    tape_.entries.push_back(entry);
    return tape_.entries.size() - 1;
  }

  const Recording& recording_;
  Budget& budget_;
  Tape& tape_;
  std::vector<SplicedPe> pes_;
  std::vector<std::uint32_t> places_;  ///< In `pes_`, of each PE that is there.
  std::vector<std::uint32_t> unsent_ = std::vector(recording_.tickets.size(), none);
  std::vector<Value> stack_;
};

/// Lets values whose lives do not overlap share a slot. It goes backward, so that it meets the last
/// use of each value first.
void share_slots(Tape& tape) {
  constexpr std::uint32_t unused = ~std::uint32_t{0};
  std::vector<std::uint32_t> slots(tape.entries.size(), unused);
  std::vector<std::uint32_t> free;
  const auto use = [&](std::uint32_t& value) {
    if (slots[value] == unused) {
      if (free.empty()) free.push_back(tape.slots++);
      slots[value] = free.back();
      free.pop_back();
    }
    value = slots[value];
  };
  for (std::size_t index = tape.entries.size(); index-- > 0;) {
    Entry& entry = tape.entries[index];
    if (!entry.fills_slot()) {
      use(entry.slot);
      continue;
    }
    free.push_back(entry.slot = slots[index]);
    if (entry.kind == Entry::Kind::operation) std::ranges::for_each(entry.arguments, use);
  }
}

}  // namespace

Tape::Tape(const Recording& recording, const Cookbook& cookbook, Budget& budget) {
  Splicer(recording, cookbook, budget, *this).splice();
  share_slots(*this);
}

}  // namespace weft::engine::forward
