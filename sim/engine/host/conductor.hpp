// Runs a fabric together with its host.
//
// The host acts only at a *pause*, a cycle at which no tile is being stepped. Each PE takes the
// host's calls in order. It takes a copy or a launch once its mailbox is free and its main thread
// is between tasks, and a stream at any time. After a launch or a feed, the fabric runs until
// nothing moves, and the next pause comes `host.latency` cycles later:
//
//     host      write x |       launch f |                  | read y |
//     fabric            |                | f, and its tasks |        |
//               a copy's cost                          latency
//
// Some programs never rest. So the fabric is also paused after a *stretch*, which starts at
// `host.patience` cycles and doubles for as long as the host gets no further. A PE that is always
// in one task or another would seldom be met between two, so after a stretch the host *lingers*,
// and looks in every cycle for a while.
//
// Every pause falls on a cycle that the program and the script decide, however the run is cut into
// calls of advance(), and whether or not the script is whole from the start. Fast-forwarding passes
// over only those at which the host would have found the same functions still running.
#pragma once

#include "engine/forward/forwarder.hpp"
#include "engine/host/call_queue.hpp"
#include "engine/stepper.hpp"

namespace weft::engine {

class Conductor {
 public:
  /// The stepper's setup must have a host. It fast-forwards only if `skips`.
  Conductor(Stepper& stepper, bool skips);

  /// Goes on until the script has run out or is stuck, a PE faults, or the limit is reached. More
  /// calls may then be added to the script. Returns false if it was interrupted.
  bool advance(Cycle limit, Goal goal = Goal::rest);

  /// That of the latest pause, or of the next if the run stopped short of it.
  Cycle pause() const { return pause_; }
  bool has_caught_up() const { return state_ == State::caught_up; }
  /// Whether the script ends in a wait for a launch, and the PEs have taken every call.
  bool has_launched() const;
  bool is_stuck() const { return state_ == State::stuck; }
  CallQueue& calls() { return calls_; }
  const Skipping& skipping() const { return skipping_; }
  /// For a run that has lasted so long.
  HostEnd end(Cycle cycles) const;

 private:
  enum class State : std::uint8_t {
    running,  ///< Until nothing moves, or else until `pause_`.
    waiting,  ///< Nothing moves, and the host acts at `pause_`.
    caught_up,
    stuck,
  };

  static constexpr int lingering_cycles = 1 << 10;

  bool step_to_pause(Cycle limit);
  /// Whether the host would do nothing at a pause but start the next stretch.
  bool can_only_wait();
  /// The cycle after the last in which anything moved, if nothing more can.
  std::optional<Cycle> resting_since();
  void rest(Cycle from, Cycle until);
  void act();
  bool may_pass(const HostCall& wait);
  void follow(const CallQueue::Delivery& delivery);
  void run_until(Cycle pause);
  void run_a_stretch();

  Stepper& stepper_;
  fabric::Fabric& fabric_ = stepper_.part->fabric;
  const HostScript& script_ = *fabric_.world().setup->host;
  const HostSpec& spec_ = fabric_.image().machine.host;
  CallQueue calls_{fabric_, script_};
  std::optional<forward::Account> account_;
  Skipping skipping_;

  State state_ = State::running;
  bool at_rest_ = false;
  Cycle pause_ = spec_.patience;
  Cycle started_at_ = 0;    ///< The pause after which the fabric was last set running.
  Cycle host_free_at_ = 0;  ///< When its latest copy ends.
  Cycle host_cycles_ = 0;
  Cycle stretch_ = spec_.patience;
  int lingered_ = 0;
  std::size_t next_ = 0;  ///< Of the script's calls.
  bool has_polled_ = false;
};

}  // namespace weft::engine
