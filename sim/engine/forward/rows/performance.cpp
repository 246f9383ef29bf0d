#include "engine/forward/rows/performance.hpp"

#include <algorithm>
#include <atomic>
#include <map>

#include "engine/forward/rows/player.hpp"

namespace weft::engine::forward {
namespace {

/// The tape of one excerpt, and those that play it.
struct Role {
  Tape tape;
  std::vector<Player::Lane> lanes;
};

class Performance {
 public:
  Performance(Rehearsal& rehearsal, const Source& source, const Trial& trial, Workers& workers)
      : source_(source), trial_(trial), workers_(workers) {
    Recording recording = rehearsal.trunk.recorder().finish_run();
    Player::Lane trunk{.row = rehearsal.trunk.fabric().rows().begin};
    for (std::size_t seam = 0; seam < rehearsal.followers.size(); ++seam) {
      trunk.ins.push_back(add_wire(recording.streamed_in[seam]));
      trunk.outs.push_back(add_wire(recording.streamed_out[seam].size()));
    }
    add_role(rehearsal.trunk, std::move(recording)).lanes.push_back(trunk);

    std::map<const Excerpt*, Role*> roles;
    for (std::size_t seam = 0; const Follower& follower : rehearsal.followers) {
      Excerpt& stand_in = *follower.stand_in;
      Role*& role = roles[&stand_in];
      if (role == nullptr) role = &add_role(stand_in, stand_in.recorder().finish_run());
      role->lanes.push_back({follower.row, {trunk.outs[seam]}, {trunk.ins[seam]}});
      ++seam;
    }
  }

  /// Returns false, having changed nothing, if a strand waits for another that shares its Player.
  bool play(std::size_t most_lanes) {
    std::vector<Player> players = cast(most_lanes);
    for (std::atomic<bool> has_moved = true; has_moved.exchange(false);) {
      // Strands have no wires to one another, so only the trunk needs a turn of its own.
      has_moved = players.front().play();
      workers_.run(static_cast<int>(players.size()) - 1, [&](int strands) {
        if (players[1 + strands].play()) has_moved = true;
      });
      if (std::ranges::any_of(players, &Player::has_failed)) throw Refusal{Obstacle::turned};
    }
    if (!std::ranges::all_of(players, &Player::is_done)) return false;
    workers_.run(static_cast<int>(players.size()), [&](int index) { players[index].store(); });
    return true;
  }

 private:
  Wire* add_wire(std::size_t wavelets) {
    source_.budget.take(wavelets * sizeof(Wire::value_type));
    return &wires_.emplace_back(wavelets);
  }

  Role& add_role(const Excerpt& excerpt, Recording recording) {
    const Cookbook cookbook(recording, excerpt.fabric(), source_.steering, Purpose::other_pes,
                            trial_, source_.budget);
    return roles_.emplace_back(Role{Tape(recording, cookbook, source_.budget)});
  }

  std::vector<Player> cast(std::size_t most_lanes) const {
    std::vector<Player> players;
    for (const auto& [tape, lanes] : roles_) {
      for (std::size_t first = 0; first < lanes.size(); first += most_lanes) {
        source_.budget.take(tape.slots * sizeof(Lanes));
        if (!source_.budget.has_memory()) throw Refusal{Obstacle::memory};
        const std::size_t end = std::min(first + most_lanes, lanes.size());
        players.emplace_back(tape, source_.fabric,
                             std::vector(lanes.data() + first, lanes.data() + end));
      }
    }
    return players;
  }

  const Source& source_;
  const Trial& trial_;
  Workers& workers_;
  std::deque<Wire> wires_;
  std::deque<Role> roles_;  ///< The trunk's is the first.
};

}  // namespace

void perform(Rehearsal& rehearsal, const Source& source, const Trial& trial, Workers& workers) {
  Performance performance(rehearsal, source, trial, workers);
  if (!performance.play(lane_count) && !performance.play(1))
    throw std::logic_error("a rehearsed run has no order in which its values can be worked out");
}

}  // namespace weft::engine::forward
