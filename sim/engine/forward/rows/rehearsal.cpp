#include "engine/forward/rows/rehearsal.hpp"

#include <numeric>

namespace weft::engine::forward {
namespace {

std::vector<Seam> seams_of_trunk(const fabric::Fabric& fabric, const Strands& strands) {
  std::vector<Seam> seams;
  for (const LikeStrands& kind : strands.kinds) {
    for (const int row : kind.rows) seams.push_back(Seam(fabric, kind, row).reversed());
  }
  return seams;
}

}  // namespace

Rehearsal::Rehearsal(const Source& source, const Strands& strands, const Trial& trial)
    : trunk(source, strands.trunk, seams_of_trunk(source.fabric, strands)), budget_(source.budget) {
  for (const LikeStrands& kind : strands.kinds) {
    const auto rows = static_cast<int>(kind.rows.size());
    Histories& histories =
        histories_.emplace_back(source, kind, trial.any_rows ? 2 * rows : 2 + rows / 32);
    for (const int row : kind.rows) followers.push_back({histories, row});
    budget_.check();
  }
}

void Rehearsal::run(Tick limit, const std::function<bool()>& is_told_to_stop) {
  wake_all();
  for (Tick now = 0, taken = 0; now < never; ++taken) {
    if (now >= limit || is_told_to_stop()) throw Refusal{Obstacle::end_in_sight};
    if (taken % 32 == 0) check();
    const bool has_trunk_stepped = trunk.next_cycle(now) == now;
    if (has_trunk_stepped) {
      trunk.step(now);
      wake_all();
    }
    std::erase_if(awake_, [&](int number) { return !follow(number, now, has_trunk_stepped); });
    now = awake_.empty() ? trunk.next_cycle(now + 1) : now + 1;
  }
  if (trunk.settled_at() >= limit) throw Refusal{Obstacle::end_in_sight};
  for (Follower& follower : followers)
    follower.stand_in = &follower.histories.stand_in_at(*follower.point);
  check();
}

void Rehearsal::wake_all() {
  awake_.resize(followers.size());
  std::iota(awake_.begin(), awake_.end(), 0);
}

bool Rehearsal::follow(int number, Tick now, bool has_trunk_stepped) {
  auto& [histories, row, point, pauses, stand_in] = followers[number];
  inputs_.clear();
  if (has_trunk_stepped) trunk.collect(number, now, inputs_);
  if (point->rests && inputs_.empty()) return false;

  while (point->keeps_time && point->cycle + pauses.lag() < now)
    point = &histories.next(*point, {});
  pauses.set_lag(point->cycle, now - point->cycle);
  trunk.apply(number, now, point->outputs);
  point = &histories.next(*point, inputs_);
  return true;
}

void Rehearsal::check() const {
  budget_.check();
  trunk.check();
  for (const Histories& histories : histories_) histories.check();
}

}  // namespace weft::engine::forward
