#include "engine/forward/forwarder.hpp"

#include <algorithm>
#include <bit>

#include "engine/forward/period/period_finder.hpp"
#include "engine/forward/record/recorder.hpp"
#include "engine/forward/replay/replay.hpp"
#include "engine/forward/rows/like_rows.hpp"
#include "engine/forward/tally.hpp"

namespace weft::engine::forward {
namespace {

/// An attempt costs about as much as stepping this many.
constexpr std::int64_t worthwhile_periods = 8;

class Forwarder {
 public:
  Forwarder(Stepper& stepper, Cycle limit, Account& account, Skipping& skipping,
            const SoftLimit* soft = nullptr)
      : stepper_(stepper), cutter_(stepper, limit, soft), account_(account), skipping_(skipping) {}

  void run() {
    if (!rest()) return;
    std::optional<SteeringTable> steering;
    account_.pay_for([&] { steering.emplace(fabric_.image()); });
    PeriodFinder finder(fabric_, *steering, cutter_, account_);
    try {
      do {
        attempt(finder, *steering);
      } while (rest());
    } catch (const Over&) {
      if (skipping_.obstacle == Obstacle::too_short && finder.is_at_a_loss())
        skipping_.obstacle = Obstacle::no_period;
    }
  }

 private:
  /// Steps until another attempt can be afforded. Returns false if the run is over.
  bool rest() {
    for (int windows = 1;; windows = std::min(windows + 1, 16)) {
      for (int window = 0; window < windows; ++window) {
        if (!cutter_.step()) return false;
      }
      if (account_.is_in_credit()) return true;
    }
  }

  void attempt(PeriodFinder& finder, const SteeringTable& steering) {
    std::int64_t skipped = 0;
    try {
      Timing timing(fabric_, steering, stepper_.workers);
      skipped = skip(finder.find(timing), timing, steering);
    } catch (const Refusal& refusal) {
      skipping_.obstacle = refusal.obstacle;
    }
    finder.learn(skipped >= worthwhile_periods);
  }

  /// Records a period, and replays it. Returns how many it skipped.
  std::int64_t skip(const Period& period, Timing& timing, const SteeringTable& steering) {
    cutter_.make_room(period.cycles);
    std::optional<Account::Charge> charge(std::in_place, account_);
    Budget budget(bytes_for_an_attempt(fabric_), account_.patience());
    Tally tally(fabric_, stepper_.scheduler);
    Recorder recorder(fabric_, stepper_.scheduler, steering, cutter_.cut(), period.cycles, budget);
    cutter_.go_on(period.cycles, [&] { recorder.check(); });
    Recording recording = recorder.finish();
    if (!timing.has_returned(cutter_.cut())) throw Refusal{Obstacle::out_of_step};
    tally.close(period.cycles);
    budget.restart();
    Replay replay(fabric_, recording,
                  Cookbook(recording, fabric_, steering, Purpose::next_periods, trial_, budget),
                  stepper_.workers, budget);
    charge.reset();

    const Effort replaying;
    run_periods(replay, period);
    const std::int64_t skipped = replay.hand_back();
    account_.save(static_cast<double>(skipped) * period.seconds - replaying.seconds());
    if (skipped == 0) return 0;
    tally.repeat(skipped);
    skipping_.cycles += skipped * period.cycles;
    skipping_.period = period.cycles;
    cutter_.pass(cutter_.cut() +
                 (skipped + 1) * period.cycles);  // Some values are stale till then.
    return skipped;
  }

  void run_periods(Replay& replay, const Period& period) {
    const Effort effort;
    const auto is_too_slow = [&](std::uint64_t passed) {
      constexpr double most_of_stepping = 0.8;
      return account_.is_kept() && passed >= 16 && std::has_single_bit(passed) &&
             effort.seconds() > most_of_stepping * static_cast<double>(passed) * period.seconds;
    };
    const std::int64_t most = cutter_.periods_left(period.cycles);
    Gauge* gauge = stepper_.options.gauge;
    const auto gauged =
        gauge != nullptr ? replay.find_changing(gauge->pe, gauge->address) : std::nullopt;
    skipping_.obstacle = Obstacle::end_in_sight;
    while (replay.passed() < most && replay.is_fed() && !stepper_.is_told_to_stop()) {
      const bool has_passed = replay.run_period();
      if (!has_passed || is_too_slow(replay.passed())) {
        skipping_.obstacle = has_passed ? Obstacle::slow : Obstacle::turned;
        return;
      }
      if (gauged) gauge->value = replay.value_now(*gauged);
      if (const auto& progress = stepper_.options.progress)
        progress(cutter_.cut() + (replay.passed() - 1) * period.cycles);
    }
  }

  Stepper& stepper_;
  fabric::Fabric& fabric_ = stepper_.part->fabric;
  const Trial& trial_ = stepper_.options.trial;
  Cutter cutter_;
  Account& account_;
  Skipping& skipping_;
};

std::optional<Obstacle> obstacle_to(const Stepper& stepper) {
  const fabric::Fabric& fabric = stepper.part->fabric;
  const auto has_packets = [](const TileKind& kind) { return kind.packet_colors != 0; };
  if (stepper.options.every_cycle) return Obstacle::switched_off;
  if (fabric.world().turn_by_turn) return Obstacle::watched;
  if (stepper.part->ranks.count() > 1) return Obstacle::ranks;
  if (std::ranges::any_of(fabric.image().kinds, has_packets)) return Obstacle::packets;
  for (const TileKind& kind : fabric.image().kinds) {
    if (std::ranges::any_of(kind.routes,
                            [](const Route& route) { return route.combine.has_value(); }))
      return Obstacle::combining;
    for (const ColorFilter& filter : kind.filters) {
      if (filter.counter.kind == CounterFilter::Kind::range) return Obstacle::range_filter;
    }
  }
  return std::nullopt;
}

}  // namespace

Skipping fast_forward(Stepper& stepper, Cycle limit) {
  if (const std::optional<Obstacle> obstacle = obstacle_to(stepper)) return {.obstacle = *obstacle};
  Skipping skipping{.rows = follow_like_rows(stepper, limit)};
  Account account(!stepper.options.trial.eager);
  if (skipping.rows.followers == 0) Forwarder(stepper, limit, account, skipping).run();
  return skipping;
}

void skip_periods(Stepper& stepper, Cycle limit, const SoftLimit& soft, Account& account,
                  Skipping& skipping) {
  if (const std::optional<Obstacle> obstacle = obstacle_to(stepper)) {
    skipping.obstacle = *obstacle;
  } else {
    Forwarder(stepper, limit, account, skipping, &soft).run();
  }
}

}  // namespace weft::engine::forward
