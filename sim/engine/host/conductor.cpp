#include "engine/host/conductor.hpp"

#include <algorithm>
#include <utility>

#include "fabric/observe/inspect.hpp"

namespace weft::engine {

Conductor::Conductor(Stepper& stepper, bool skips) : stepper_(stepper) {
  if (skips) account_.emplace(!stepper.options.trial.eager);
}

bool Conductor::advance(Cycle limit, Goal goal) {
  if (state_ == State::caught_up && next_ < script_.calls.size()) act();
  while (state_ == State::running || state_ == State::waiting) {
    if (goal == Goal::answer && has_launched()) break;
    if (!step_to_pause(limit)) return false;
    if (stepper_.scheduler.first_fault()) break;
    if (state_ == State::running) {
      if (const std::optional<Cycle> since = resting_since()) {
        rest(*since, std::max(*since + spec_.latency, host_free_at_));
        continue;
      }
    }
    if (pause_ >= limit) break;
    stepper_.move_to(pause_);
    if (fabric::Probe* probe = fabric_.world().probe; probe != nullptr && !at_rest_)
      probe->host_gap({.until = pause_});
    act();
  }
  return true;
}

/// A function that has not ended in one period does not end in others that are like it.
bool Conductor::step_to_pause(Cycle limit) {
  const auto next_stop = [&] { return std::min(pause_, limit); };
  if (account_ && state_ == State::running && lingered_ == 0) {
    const auto reach = [&] { return can_only_wait() ? limit : next_stop(); };
    const auto pass_to = [&](Cycle cycle) {
      while (state_ == State::running && pause_ < cycle) act();
      return next_stop();
    };
    const auto lift = [&] {
      if (pause_ < limit && can_only_wait() && !resting_since()) act();
      return next_stop();
    };
    forward::skip_periods(stepper_, next_stop(), {reach, pass_to, lift}, *account_, skipping_);
  }
  return stepper_.advance(next_stop());
}

bool Conductor::can_only_wait() {
  if (!calls_.is_held_by_launches()) return false;
  for (std::size_t number = next_; number < script_.calls.size(); ++number) {
    const HostCall& call = script_.calls[number];
    if (call.kind == HostCall::Kind::poll) return false;
    if (call.kind != HostCall::Kind::wait) {
      if (!calls_.would_be_held_by_launches(call)) return false;
    } else if (call.awaited >= next_ || !may_pass(call)) {
      return true;
    }
  }
  return false;
}

bool Conductor::has_launched() const {
  if (state_ != State::running || next_ + 1 != script_.calls.size()) return false;
  const HostCall& last = script_.calls.back();
  return last.kind == HostCall::Kind::wait && last.awaited &&
         script_.calls[*last.awaited].kind == HostCall::Kind::launch && !calls_.obstacle_to({});
}

/// A tile may be booked with nothing to do, in one way of stepping and not in another. So only the
/// lack of bookings is taken as proof, and otherwise the tiles are asked. No such booking, and no
/// window, reaches as far as the least `host.latency` past the last move.
std::optional<Cycle> Conductor::resting_since() {
  const bool is_booked = stepper_.scheduler.next_tick(stepper_.now) < never;
  Cycle since = std::max(stepper_.scheduler.moved_until(), started_at_);
  for (int y = 0; y < fabric_.rows().size(); ++y) {
    for (int x = 0; x < fabric_.width(); ++x) {
      fabric::Tile* tile = fabric_.tile({x, y});
      if (tile == nullptr) continue;
      if (is_booked && fabric::can_move(*tile, {x, y})) return std::nullopt;
      since = std::max(since, fabric::busy_until(*tile, fabric_.world().epoch));
    }
  }
  return since;
}

void Conductor::rest(Cycle from, Cycle until) {
  state_ = State::waiting;
  at_rest_ = true;
  pause_ = until;
  host_cycles_ += until - from;
  if (fabric::Probe* probe = fabric_.world().probe) probe->host_gap({from, until});
}

void Conductor::act() {
  const CallQueue::Pause pause{stepper_.now, at_rest_,
                               [&](Coord pe) { stepper_.scheduler.book(pe, stepper_.now); }};
  if (const auto delivery = calls_.offer_open_calls(pause)) return follow(*delivery);
  while (next_ < script_.calls.size()) {
    const HostCall& call = script_.calls[next_];
    if (call.kind != HostCall::Kind::wait && call.kind != HostCall::Kind::poll) {
      if (const auto delivery = calls_.open(next_++, pause)) return follow(*delivery);
    } else if (may_pass(call)) {
      if (!call.awaited && !at_rest_) calls_.note_impatience(next_);
      ++next_;
    } else if (at_rest_) {
      state_ = State::stuck;
      return;
    } else {
      return run_a_stretch();
    }
  }
  state_ = State::caught_up;
}

/// A wait for everything also gives the launched functions their time, for as long as they use it.
bool Conductor::may_pass(const HostCall& wait) {
  const bool is_done =
      !calls_.obstacle_to(wait) && (wait.awaited || at_rest_ || !calls_.has_busy_mailbox());
  if (wait.kind == HostCall::Kind::wait) return is_done;
  has_polled_ = !is_done && !at_rest_ && !has_polled_;
  return !has_polled_;
}

void Conductor::follow(const CallQueue::Delivery& delivery) {
  stretch_ = spec_.patience;
  lingered_ = 0;
  const HostCall& call = *delivery.call;
  if (!call.is_copy()) return run_until(pause_ + stretch_);

  const std::int64_t elements = fabric::divide_up(call.elements() * delivery.pes, call.pes());
  const int channels = std::min(script_.channels, call.rows);
  host_free_at_ =
      pause_ + spec_.latency + fabric::divide_up(elements * spec_.word_cycles, channels);
  at_rest_ ? rest(pause_, host_free_at_) : run_until(host_free_at_);
}

void Conductor::run_until(Cycle pause) {
  state_ = State::running;
  at_rest_ = false;
  started_at_ = std::exchange(pause_, pause);
}

void Conductor::run_a_stretch() {
  if (calls_.met_a_running_task() && ++lingered_ <= lingering_cycles) return run_until(pause_ + 1);
  lingered_ = 0;
  run_until(pause_ + stretch_);
  stretch_ *= 2;
}

HostEnd Conductor::end(Cycle cycles) const {
  const Cycle cut_off = at_rest_ ? std::max<Cycle>(pause_ - cycles, 0) : 0;
  HostEnd end{.calls = next_, .cycles = std::max<Cycle>(host_cycles_ - cut_off, 0)};
  end.impatient_call = calls_.impatient_call();
  end.at_rest = at_rest_;
  end.reply_hashes = calls_.reply_hashes;
  if (is_stuck()) end.stuck = calls_.stuck_at(calls_.obstacle_to(script_.calls[next_]).value());
  const fabric::Surroundings& world = fabric_.world();
  for (std::size_t stream = world.host_inputs.first(); stream < world.host_inputs.end(); ++stream) {
    const std::int64_t words = std::ssize(world.words_of(stream));
    if (words == 0) continue;
    const StreamPort port = world.host_inputs.port_of(stream, fabric::HostStreams::in_port);
    end.fed.push_back(
        {port.pe, port.color, words, words - static_cast<std::int64_t>(world.words_sent[stream])});
  }
  return end;
}

}  // namespace weft::engine
