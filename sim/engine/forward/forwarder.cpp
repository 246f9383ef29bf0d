#include "engine/forward/forwarder.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "base/stopwatch.hpp"
#include "engine/forward/listener.hpp"
#include "engine/forward/recorder.hpp"
#include "engine/forward/replay.hpp"
#include "engine/forward/tally.hpp"
#include "engine/forward/timing.hpp"

namespace weft::engine::forward {
namespace {

/// A shorter period is taken several at a time, since each cut and each replay has a fixed cost.
constexpr Cycle shortest_period = 64;
constexpr Cycle longest_period = 1 << 27;
/// Of one PE's rhythm, in which the whole fabric must come to repeat.
constexpr int most_rounds = 100;
/// An attempt costs about as much as stepping this many.
constexpr std::int64_t worthwhile_periods = 8;
/// A PE is given up on if it does nothing for this long, and for as long as the run had lasted.
constexpr Cycle least_silence = 2048;
/// Fewer beats with no rhythm only show that the run is short.
constexpr std::size_t least_telling_beats = 1000;
/// An attempt may take as much memory as the fabric, and this, which the process has anyway.
constexpr std::int64_t spare_bytes = 16 << 20;

/// Keeps the time that goes on attempts to a small share of the run, or of what they have saved.
class Account {
 public:
  /// Charges the time for which it lives.
  struct Charge {
    explicit Charge(Account& charged) : account(charged) {}
    ~Charge() { account.spend(effort.seconds()); }
    Account& account;
    Effort effort;
  };

  void pay_for(const auto& work) {
    const Charge charge{*this};
    work();
  }
  void spend(double seconds) { spent_ += seconds; }
  void save(double seconds) { saved_ += seconds; }
  bool is_in_credit() const { return spent_ <= share * run_.seconds() + saved_ / 2; }

  /// For making a replay of a recording. Most programs that get so far repeat for long, so the
  /// first may be bold.
  double patience() {
    return (run_.seconds() + saved_) * (std::exchange(is_first_, false) ? 0.5 : 0.05);
  }

 private:
  static constexpr double share = 0.015;

  Stopwatch run_;
  double spent_ = share * 0.002;  ///< So a run of under two milliseconds makes no attempt.
  double saved_ = 0;
  bool is_first_ = true;
};

/// Thrown when the run has ended, has faulted, or is too near its limit.
struct Over {};

class Forwarder {
 public:
  Forwarder(Stepper& stepper, Cycle limit) : stepper_(stepper), limit_(limit) {}

  Skipping run() {
    try {
      while (rest()) attempt();
    } catch (const Over&) {  // NOLINT(bugprone-empty-catch): the caller ends the run.
    }
    return skipping_;
  }

 private:
  Cycle now() const { return fabric_.world().epoch + stepper_.now; }

  bool step() {
    return !stepper_.scheduler.first_fault() && stepper_.step(limit_) == Stepper::Step::taken;
  }

  /// Returns false if the run is over.
  bool rest() {
    do {
      for (int windows = trial_.eager ? 1 : std::min(++rests_, 16); windows > 0; --windows) {
        if (!step()) return false;
      }
    } while (!trial_.eager && !account_.is_in_credit());
    rests_ = 0;
    return true;
  }

  void attempt() {
    bool is_worthwhile = false;
    try {
      if (!steering_) account_.pay_for([&] { steering_.emplace(fabric_.image()); });
      Timing timing(fabric_, *steering_, stepper_.workers);
      is_worthwhile = skip(find_period(timing), timing) >= worthwhile_periods;
    } catch (const Refusal& refusal) {
      skipping_.obstacle = refusal.obstacle;
    }
    // What repeats only briefly may be part of something that repeats for long.
    least_beats_ = is_worthwhile ? 0 : std::min(2 * heard_, Listener::max_beats / 2);
    most_beats_ = std::max(most_beats_, 2 * least_beats_);
  }

  /// The first lies in the middle of the fabric, and later ones are scattered over it.
  fabric::Tile& next_tile_to_hear() {
    const Account::Charge charge{account_};
    const std::span<fabric::Tile* const> tiles = fabric_.tiles();
    const std::size_t middle =
        std::size_t{1} * (fabric_.rows().size() / 2) * fabric_.width() + fabric_.width() / 2;
    const std::size_t first = middle + tiles_heard_++ * 2'654'435'761;
    for (std::size_t i = 0; i < tiles.size(); ++i) {
      fabric::Tile* tile = tiles[(first + i) % tiles.size()];
      if (tile != nullptr && tile->plan->code != nullptr && tile->core().runnable != 0)
        return *tile;
    }
    throw Over{};
  }

  /// Listens to one PE until the fabric repeats with it. It gives up if the PE falls silent, or has
  /// been heard for twice as long as the last.
  Cycle find_period(Timing& timing) {
    fabric::Tile& tile = next_tile_to_hear();
    const Listener listener(fabric_, tile, (*steering_)[tile]);
    const Cycle began = now();
    heard_ = 0;
    while (heard_ < most_beats_ &&
           now() - std::max(began, listener.latest_beat()) <= std::max(least_silence, began)) {
      if (!step()) throw Over{};
      if (listener.beats() < std::min(std::max(heard_ + heard_ / 8 + 1, least_beats_), most_beats_))
        continue;
      const std::optional<Rhythm> rhythm = search(listener);
      if (!rhythm) continue;
      if (const std::optional<Cycle> period = confirm(*rhythm, listener, timing)) return *period;
    }
    most_beats_ = std::min(2 * most_beats_, Listener::max_beats);
    throw Refusal{Obstacle::no_period};
  }

  void pay_for_beats(const Listener& listener) {
    constexpr double seconds_to_hear_one = 30e-9;
    account_.spend(seconds_to_hear_one * static_cast<double>(listener.beats() - heard_));
    heard_ = listener.beats();
  }

  std::optional<Rhythm> search(const Listener& listener) {
    const Account::Charge charge{account_};
    pay_for_beats(listener);
    const std::optional<Rhythm> rhythm = listener.rhythm();
    if (skipping_.cycles == 0 && skipping_.obstacle <= Obstacle::no_period &&
        heard_ > least_telling_beats)
      skipping_.obstacle = rhythm ? Obstacle::too_short : Obstacle::no_period;
    return rhythm;
  }

  /// Cores run ahead of their routers, so the first cut lies where none is beyond its lead.
  Cycle earliest_cut() const {
    Cycle tick = stepper_.now;
    for (fabric::Tile* tile : fabric_.tiles()) {
      if (tile != nullptr && tile->plan->code != nullptr)
        tick = std::max(tick, tile->core().free_at - lead_);
    }
    return fabric_.world().epoch + tick + 1;
  }

  void go_to_cut(Cycle cut, const Recorder* recorder = nullptr) {
    if (cut + lead_ >= limit_) throw Over{};
    while (stepper_.step(cut, lead_) == Stepper::Step::taken) {
      if (recorder != nullptr) recorder->check();
    }
    if (stepper_.is_told_to_stop() || stepper_.scheduler.first_fault() ||
        stepper_.scheduler.next_tick(stepper_.now) >= never)
      throw Over{};
    cut_ = cut;
  }

  /// Returns the fabric's own period, or nothing if the PE has broken its rhythm. The fabric may
  /// still be settling, or may take several rounds of the rhythm to come back.
  std::optional<Cycle> confirm(const Rhythm& rhythm, const Listener& listener, Timing& timing) {
    const Cycle round = fabric::divide_up(shortest_period, rhythm.period) * rhythm.period;
    if (round > longest_period / most_rounds) throw Refusal{Obstacle::memory};
    lead_ = static_cast<Tick>(std::min<Cycle>(round * 3 / 4, stepper_.run_ahead()));
    const Cycle lateness = std::max<Cycle>(earliest_cut() - rhythm.lull, 0);
    go_to_cut(rhythm.lull + fabric::divide_up(lateness, rhythm.period) * rhythm.period);

    int rounds = 1;  // That the fabric seems to take; 0 if it does not seem to repeat.
    for (const Cycle last = cut_ + most_rounds * round; cut_ < last;) {
      if (rounds > 0) account_.pay_for([&] { timing.remember(cut_); });
      const Effort stepping;
      go_to_cut(cut_ + std::max(rounds, 1) * round);
      period_seconds_ = stepping.seconds();
      const Account::Charge charge{account_};
      pay_for_beats(listener);
      if (!listener.keeps(rhythm)) return std::nullopt;
      if (rounds > 0 && timing.has_returned(cut_)) return rounds * round;
      rounds = timing.glance(cut_);
    }
    throw Refusal{Obstacle::out_of_step};
  }

  /// Returns how many periods it skipped.
  std::int64_t skip(Cycle period, Timing& timing) {
    std::optional<Account::Charge> charge(std::in_place, account_);
    Budget budget(static_cast<std::int64_t>(fabric_.bytes()) + spare_bytes,
                  trial_.eager ? std::numeric_limits<double>::infinity() : account_.patience());
    Tally tally(fabric_, stepper_.scheduler);
    Recorder recorder(fabric_, stepper_.scheduler, *steering_, cut_, period, budget);
    go_to_cut(cut_ + period, &recorder);
    Recording recording = recorder.finish();
    if (!timing.has_returned(cut_)) throw Refusal{Obstacle::out_of_step};
    tally.close(period);
    budget.restart();
    Replay replay(fabric_, recording, Cookbook(recording, fabric_, *steering_, trial_, budget),
                  stepper_.workers, budget);
    charge.reset();

    const Effort replaying;
    run_periods(replay, period);
    const std::int64_t skipped = replay.hand_back();
    tally.repeat(skipped);
    account_.save(static_cast<double>(skipped) * period_seconds_ - replaying.seconds());
    skipping_.cycles += skipped * period;
    skipping_.period = period;
    if (skipped == 0) return 0;
    stepper_.is_interruptible = false;  // Some values are stale until this period is over.
    stepper_.advance(cut_ + (skipped + 1) * period + lead_);
    stepper_.is_interruptible = true;
    return skipped;
  }

  void run_periods(Replay& replay, Cycle period) {
    const Effort effort;
    const std::int64_t most = (limit_ - cut_ - lead_) / period;
    while (replay.passed() < most && replay.is_fed() && !stepper_.is_told_to_stop()) {
      if (!replay.run_period()) {
        skipping_.obstacle = Obstacle::turned;
        return;
      }
      const auto passed = static_cast<std::uint64_t>(replay.passed());
      if (stepper_.options.progress)
        stepper_.options.progress(cut_ + (replay.passed() - 1) * period);
      if (!trial_.eager && passed >= 16 && std::has_single_bit(passed) &&
          effort.seconds() > static_cast<double>(passed) * period_seconds_) {
        skipping_.obstacle = Obstacle::slow;
        return;
      }
    }
  }

  Stepper& stepper_;
  fabric::Fabric& fabric_ = stepper_.part->fabric;
  const Trial& trial_ = stepper_.options.trial;
  Cycle limit_;
  Account account_;
  Skipping skipping_;
  std::optional<SteeringTable> steering_;
  int rests_ = 0;
  std::size_t tiles_heard_ = 0;
  // In beats: how long the latest PE was heard for, and how long the next is to be.
  std::size_t heard_ = 0;
  std::size_t least_beats_ = 0;
  std::size_t most_beats_ = 2048;
  Cycle cut_ = 0;              ///< The latest.
  Tick lead_ = 0;              ///< How far beyond a cut cores may run.
  double period_seconds_ = 0;  ///< What stepping a period takes.
};

std::optional<Obstacle> obstacle_to(const Stepper& stepper) {
  const fabric::Fabric& fabric = stepper.part->fabric;
  const auto has_packets = [](const TileKind& kind) { return kind.packet_colors != 0; };
  if (stepper.options.every_cycle) return Obstacle::switched_off;
  if (fabric.world().turn_by_turn) return Obstacle::watched;
  if (stepper.part->ranks.count() > 1) return Obstacle::ranks;
  if (std::ranges::any_of(fabric.image().kinds, has_packets)) return Obstacle::packets;
  return std::nullopt;
}

}  // namespace

Skipping fast_forward(Stepper& stepper, Cycle limit) {
  if (const std::optional<Obstacle> obstacle = obstacle_to(stepper)) return {.obstacle = *obstacle};
  return Forwarder(stepper, limit).run();
}

}  // namespace weft::engine::forward
