#include "engine/forward/rows/rehearsal.hpp"

#include <numeric>

namespace weft::engine::forward {
namespace {

std::vector<Contact> contacts_of_trunk(const fabric::Fabric& fabric, const Strands& strands) {
  std::vector<Contact> contacts;
  for (const LikeStrands& kind : strands.kinds) {
    for (const int row : kind.rows) contacts.push_back(Contact(fabric, kind, row).reversed());
  }
  return contacts;
}

}  // namespace

Rehearsal::Rehearsal(const Source& source, const Strands& strands)
    : trunk(source, strands.trunk, contacts_of_trunk(source.fabric, strands)), source_(source) {
  for (const LikeStrands& kind : strands.kinds) {
    Histories& histories = histories_.emplace_back(source, kind);
    for (const int row : kind.rows) followers.push_back({histories, row});
    source.check();
  }
}

void Rehearsal::run(Tick limit) {
  wake_all();
  for (Tick now = 0, taken = 0; now < never; ++taken) {
    if (now >= limit) throw Refusal{Obstacle::end_in_sight};
    if (taken % 64 == 0) check();
    const bool has_trunk_stepped = trunk.next_cycle(now) == now;
    if (has_trunk_stepped) {
      trunk.step(now);
      wake_all();
    }
    taken_.cycles += 1;
    taken_.follower_cycles += static_cast<double>(awake_.size());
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

  for (int taken = 1; point->keeps_time && point->cycle + pauses.lag() < now; ++taken) {
    point = &histories.next(*point, {});
    taken_.follower_cycles += 1;
    if (taken % 4096 == 0) check();
  }
  pauses.set_lag(point->cycle, now - point->cycle);
  trunk.apply(number, now, point->outputs);
  point = &histories.next(*point, inputs_);
  return true;
}

void Rehearsal::check() const {
  source_.check();
  trunk.check();
  for (const Histories& histories : histories_) histories.check();
  if (!source_.options.trial.any_rows && !estimate().is_worth_rehearsing())
    throw Refusal{Obstacle::slow};
}

Estimate Rehearsal::estimate() const {
  Estimate estimate = taken_;
  estimate.all = estimate.recorded = meter_.read(trunk.journal());
  for (const Histories& histories : histories_) histories.add_work(meter_, estimate);
  return estimate;
}

}  // namespace weft::engine::forward
