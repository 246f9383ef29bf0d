#include "engine/forward/rows/like_rows.hpp"

#include <algorithm>
#include <cstring>

#include "engine/forward/rows/performance.hpp"

namespace weft::engine::forward {
namespace {

/// A rehearsal steps the trunk, and two strands of each kind, several times slower than usual.
bool is_worthwhile(const Strands& strands) {
  constexpr int least_gain = 12;
  std::int64_t rehearsed = std::ssize(strands.trunk);
  std::int64_t all = rehearsed;
  for (const LikeStrands& kind : strands.kinds) {
    rehearsed += 2 * kind.length();
    all += std::ssize(kind.rows) * kind.length();
  }
  return all >= least_gain * rehearsed;
}

void check_followable(const fabric::Fabric& fabric) {
  const fabric::Surroundings& world = fabric.world();
  if (!world.words_sent.empty() || !world.words_received.empty() || !world.cable_ends.empty())
    throw Refusal{Obstacle::streams};
  for (const Kernel& kernel : fabric.image().kernels) {
    if (std::ranges::count(kernel.code, Op::print, &Instruction::op) > 0)
      throw Refusal{Obstacle::prints};
  }
}

/// What the end of a run is read from, other than memory. Stamps are not delayed, and wavelets that
/// are left over keep the rehearsal's payloads. Neither shows, since the tile is not stepped again
/// and only a packet's payload is ever reported.
void copy_state(fabric::Tile& from, fabric::Tile& to) {
  const fabric::Floorplan& floor = *from.plan->floor;
  const std::size_t end =
      has_code(&from) ? floor.memory - from.kernel().registers.size() * sizeof(Word) : floor.bytes;
  std::memcpy(static_cast<void*>(&to + 1), &from + 1, end - sizeof from);
  to.pending = from.pending;
  to.router = from.router;
}

void copy_strand(const Follower& follower, const fabric::Fabric& fabric) {
  for (const Coord at : follower.stand_in->tiles()) {
    fabric::Tile& tile = *fabric.tile({at.x, follower.row});
    copy_state(*follower.stand_in->fabric().tile(at), tile);
    if (has_code(&tile)) tile.core().free_at = follower.pauses.delayed(tile.core().free_at);
  }
  follower.stand_in->recorder().lengthen(fabric.row(follower.row), follower.pauses);
}

fabric::Journal journal_of(const Follower& follower) {
  const fabric::Journal& own = follower.stand_in->journal();
  fabric::Journal journal{.hops = own.hops, .runs = own.runs};
  if (own.moved_until > 0) journal.note_move(follower.pauses.delayed(own.moved_until - 1));
  for (const auto& [where, count] : own.losses) {
    const auto& [pe, color, port] = where;
    journal.losses[{{pe.x, follower.row}, color, port}] = count;
  }
  return journal;
}

/// Gives the fabric the timing state and the counts with which the run ends.
std::int64_t copy_ending(const Rehearsal& rehearsal, Stepper& stepper) {
  const fabric::Fabric& fabric = stepper.part->fabric;
  for (const Coord at : rehearsal.trunk.tiles())
    copy_state(*rehearsal.trunk.fabric().tile(at), *fabric.tile(at));
  stepper.scheduler.credit(rehearsal.trunk.journal());
  stepper.workers.run(static_cast<int>(rehearsal.followers.size()),
                      [&](int number) { copy_strand(rehearsal.followers[number], fabric); });
  std::int64_t tiles = 0;
  for (const Follower& follower : rehearsal.followers) {
    stepper.scheduler.credit(journal_of(follower));
    tiles += std::ssize(follower.stand_in->tiles());
  }
  return tiles;
}

}  // namespace

LikeRows follow_like_rows(Stepper& stepper, Cycle limit) {
  const fabric::Fabric& fabric = stepper.part->fabric;
  const Options& options = stepper.options;
  const Strands strands(fabric);
  if (strands.kinds.empty() || !(options.trial.any_rows || is_worthwhile(strands))) return {};
  try {
    check_followable(fabric);
    Budget budget(bytes_for_an_attempt(fabric), HUGE_VAL);
    const SteeringTable steering(fabric.image());
    const Source source{fabric, steering, options, budget};
    Rehearsal rehearsal(source, strands);
    rehearsal.run(static_cast<Tick>(std::min<Cycle>(limit, options.epoch_ticks)));
    perform(rehearsal, source, stepper.workers);
    return {.followers = copy_ending(rehearsal, stepper)};
  } catch (const Refusal& refusal) {
    return {.obstacle = refusal.obstacle};
  }
}

}  // namespace weft::engine::forward
