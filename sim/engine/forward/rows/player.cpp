#include "engine/forward/rows/player.hpp"

#include <algorithm>
#include <utility>

namespace weft::engine::forward {

Player::Player(const Tape& tape, const fabric::Fabric& fabric, std::vector<Seat> seats)
    : tape_(tape), width_(fabric.width()), seats_(std::move(seats)), slots_(tape.slots) {
  if (tape.pes.empty()) return;
  const auto memory = [&](const Seat& seat, std::uint32_t pe) {
    return fabric.row(seat.row)[pe]->memory();
  };
  for (std::size_t i = 0; i < seats_.size(); ++i) origins_[i] = memory(seats_[i], tape.pes.front());
  for (const std::uint32_t pe : tape.pes) offsets_.push_back(memory(seats_[0], pe) - origins_[0]);
}

[[gnu::always_inline]] inline bool Player::run(const Tape::Entry& entry) {
  using Kind = Tape::Entry::Kind;
  const auto [first, second, third] = entry.arguments;
  const int lanes = static_cast<int>(seats_.size());
  Lanes& slot = slots_[entry.slot];
  switch (entry.kind) {
    case Kind::constant: slot.fill(first); break;
    case Kind::row_id:
      for (int i = 0; i < lanes; ++i) slot[i] = seats_[i].row + tape_.pes[first] / width_;
      break;
    case Kind::load:
      for (int i = 0; i < lanes; ++i) slot[i] = fabric::load(cell(entry, i), Type::raw);
      break;
    case Kind::take:
      for (int i = 0; i < lanes; ++i) {
        const std::optional<Bits>& value = (*seats_[i].ins[first])[second];
        if (!value) return false;
        slot[i] = *value;
      }
      break;
    case Kind::operation: {
      const Step step(
          {Slot{.index = entry.slot}, {.index = first}, {.index = second}, {.index = third}});
      stepping_for(entry.op, entry.type)({&step, 1}, {.starts = {slots_.data()}, .lanes = lanes});
      break;
    }
    case Kind::give:
      for (int i = 0; i < lanes; ++i) (*seats_[i].outs[first])[second] = slot[i];
      break;
    case Kind::guard:
      has_failed_ = std::any_of(slot.begin(), slot.begin() + lanes, std::identity{});
      return !has_failed_;
    case Kind::store:
      for (int i = 0; i < lanes; ++i) fabric::store(cell(entry, i), Type::raw, slot[i]);
      break;
  }
  return true;
}

bool Player::play() {
  const auto began = next_;
  while (next_ != first_store_ && run(*next_)) ++next_;
  return next_ != began;
}

void Player::store() {
  for (; next_ != tape_.entries.end(); ++next_) run(*next_);
}

}  // namespace weft::engine::forward
