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
  std::vector<Player::Seat> seats;
};

class Performance {
 public:
  Performance(Rehearsal& rehearsal, const Source& source, Workers& workers)
      : source_(source), workers_(workers) {
    Recording recording = rehearsal.trunk.recorder().finish_run();
    Player::Seat trunk{.row = rehearsal.trunk.fabric().rows().begin};
    for (std::size_t contact = 0; contact < rehearsal.followers.size(); ++contact) {
      trunk.ins.push_back(add_mailbox(recording.streamed_in[contact]));
      trunk.outs.push_back(add_mailbox(recording.streamed_out[contact].size()));
    }
    add_role(rehearsal.trunk, std::move(recording)).seats.push_back(trunk);

    std::map<const Excerpt*, Role*> roles;
    for (std::size_t contact = 0; const Follower& follower : rehearsal.followers) {
      Excerpt& stand_in = *follower.stand_in;
      Role*& role = roles[&stand_in];
      if (role == nullptr) role = &add_role(stand_in, stand_in.recorder().finish_run());
      role->seats.push_back({follower.row, {trunk.outs[contact]}, {trunk.ins[contact]}});
      ++contact;
    }
  }

  /// Returns false, having changed nothing, if a strand waits for another that shares its Player.
  bool play(std::size_t most_lanes) {
    std::vector<Player> players = cast(most_lanes);
    for (std::atomic<bool> has_moved = true; has_moved.exchange(false);) {
      source_.check();
      // Strands send nothing to one another, so only the trunk needs a turn of its own.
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
  Mailbox* add_mailbox(std::size_t wavelets) {
    source_.budget.take(wavelets * sizeof(Mailbox::value_type));
    return &mailboxes_.emplace_back(wavelets);
  }

  Role& add_role(const Excerpt& excerpt, Recording recording) {
    const Cookbook cookbook(recording, excerpt.fabric(), source_.steering, Purpose::other_pes,
                            source_.options.trial, source_.budget);
    return roles_.emplace_back(Role{Tape(recording, cookbook, source_.budget)});
  }

  std::vector<Player> cast(std::size_t most_lanes) const {
    std::vector<Player> players;
    for (const auto& [tape, seats] : roles_) {
      for (std::size_t first = 0; first < seats.size(); first += most_lanes) {
        source_.budget.take(tape.slots * sizeof(Lanes));
        if (!source_.budget.has_memory()) throw Refusal{Obstacle::memory};
        const std::size_t end = std::min(first + most_lanes, seats.size());
        players.emplace_back(tape, source_.fabric,
                             std::vector(seats.data() + first, seats.data() + end));
      }
    }
    return players;
  }

  const Source& source_;
  Workers& workers_;
  std::deque<Mailbox> mailboxes_;
  std::deque<Role> roles_;  ///< The trunk's is the first.
};

}  // namespace

void perform(Rehearsal& rehearsal, const Source& source, Workers& workers) {
  const Estimate estimate = rehearsal.estimate();
  std::optional<Performance> performance;
  for (const std::size_t lanes : {lane_count, 1}) {
    if (!source.options.trial.any_rows && !estimate.is_worth_performing(lanes))
      throw Refusal{Obstacle::slow};
    if (!performance) performance.emplace(rehearsal, source, workers);
    if (performance->play(lanes)) return;
  }
  throw std::logic_error("a rehearsed run has no order in which its values can be worked out");
}

}  // namespace weft::engine::forward
