#include "engine/forward/period/period_finder.hpp"

#include <algorithm>

#include "engine/forward/budget.hpp"

namespace weft::engine::forward {
namespace {

/// A shorter rhythm is taken several rounds at a time, since each cut has a fixed cost.
constexpr Cycle shortest_round = 64;
constexpr Cycle longest_round = 1 << 20;
/// In which the whole fabric must come to repeat.
constexpr int most_rounds = 100;
/// A PE is given up on if it does nothing for this long, and for as long as the run had lasted.
constexpr Cycle least_silence = 2048;
/// Fewer beats with no rhythm only show that the run is short.
constexpr std::size_t least_telling_beats = 1000;
/// If a period is stepped faster, the listener and the cuts are much of its time.
constexpr double least_telling_seconds = 200e-6;

}  // namespace

Period PeriodFinder::find(Timing& timing) {
  Period period = listen(timing);
  if (period.seconds >= least_telling_seconds || !account_.is_kept()) return period;
  const double periods = std::ceil(least_telling_seconds / std::max(period.seconds, 1e-6));
  const Effort stepping;
  cutter_.go_on(static_cast<Cycle>(periods) * period.cycles);
  period.seconds = stepping.seconds() / periods;
  if (!timing.has_returned(cutter_.cut())) throw Refusal{Obstacle::out_of_step};
  return period;
}

void PeriodFinder::learn(bool was_worthwhile) {
  least_beats_ = was_worthwhile ? 0 : std::min(2 * heard_, Listener::max_beats / 2);
  most_beats_ = std::max(most_beats_, 2 * least_beats_);
}

/// The first lies in the middle of the fabric, and later ones are scattered over it.
fabric::Tile& PeriodFinder::next_tile() {
  const Account::Charge charge{account_};
  const std::span<fabric::Tile* const> tiles = fabric_.tiles();
  const std::size_t width = fabric_.width();
  const std::size_t middle = fabric_.rows().size() / 2 * width + width / 2;
  const std::size_t first = middle + tiles_heard_++ * 2'654'435'761;
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    fabric::Tile* tile = tiles[(first + i) % tiles.size()];
    if (has_code(tile) && tile->core().runnable != 0) return *tile;
  }
  throw Refusal{Obstacle::no_period};
}

/// To one PE, until the fabric repeats with it. It gives up if the PE falls silent, or has been
/// heard for twice as long as the last.
Period PeriodFinder::listen(Timing& timing) {
  fabric::Tile& tile = next_tile();
  const Listener listener(fabric_, tile, steering_[tile]);
  const Cycle began = cutter_.now();
  const auto is_silent = [&] {
    return cutter_.now() - std::max(began, listener.latest_beat()) > std::max(least_silence, began);
  };
  for (heard_ = 0; heard_ < most_beats_ && !is_silent();) {
    if (!cutter_.step()) throw Over{};
    if (listener.beats() < std::clamp(heard_ + heard_ / 8 + 1, least_beats_, most_beats_)) continue;
    pay_for_beats(listener);
    std::optional<Rhythm> rhythm;
    account_.pay_for([&] { rhythm = listener.rhythm(); });
    is_at_a_loss_ = !rhythm && heard_ > least_telling_beats;
    if (!rhythm) continue;
    if (const std::optional<Period> period = confirm(*rhythm, listener, timing)) return *period;
  }
  most_beats_ = std::min(2 * most_beats_, Listener::max_beats);
  throw Refusal{Obstacle::no_period};
}

/// Nothing if the PE breaks its rhythm. The fabric may still be settling, or may take several
/// rounds of the rhythm to come back.
std::optional<Period> PeriodFinder::confirm(const Rhythm& rhythm, const Listener& listener,
                                            Timing& timing) {
  const Cycle round = fabric::divide_up(shortest_round, rhythm.period) * rhythm.period;
  if (round > longest_round) throw Refusal{Obstacle::memory};
  cutter_.start(rhythm.lull, rhythm.period, round);

  int rounds = 1;  // That the fabric seems to take; 0 if it does not seem to repeat.
  for (const Cycle last = cutter_.cut() + most_rounds * round; cutter_.cut() < last;) {
    if (rounds > 0) account_.pay_for([&] { timing.remember(cutter_.cut()); });
    const Effort stepping;
    cutter_.go_on(std::max(rounds, 1) * round);
    const Period period{rounds * round, stepping.seconds()};
    const Account::Charge charge{account_};
    pay_for_beats(listener);
    if (!listener.keeps(rhythm)) return std::nullopt;
    if (rounds > 0 && timing.has_returned(cutter_.cut())) return period;
    rounds = timing.glance(cutter_.cut());
  }
  throw Refusal{Obstacle::out_of_step};
}

void PeriodFinder::pay_for_beats(const Listener& listener) {
  constexpr double seconds_to_hear_one = 30e-9;
  account_.spend(seconds_to_hear_one * static_cast<double>(listener.beats() - heard_));
  heard_ = listener.beats();
}

}  // namespace weft::engine::forward
