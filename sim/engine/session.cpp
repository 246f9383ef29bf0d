#include "engine/session.hpp"

#include <utility>

#include "engine/host/hosted_run.hpp"

namespace weft::engine {

struct Session::State {
  const Image& image;
  Setup setup;
  Options options;
  std::unique_ptr<HostedRun> run =
      std::make_unique<HostedRun>(image, setup, options.max_cycles, options);
};

Session::Session(const Image& image, Setup setup, Options options)
    : state_(new State{image, std::move(setup), std::move(options)}) {}
Session::~Session() = default;

bool Session::catch_up(Goal goal) { return state_->run->catch_up(goal); }

Replies Session::take_replies() { return std::exchange(state_->run->calls().replies, {}); }

std::vector<Overrun> Session::take_overruns() {
  return std::exchange(state_->run->calls().overruns, {});
}

bool Session::is_done(std::size_t call) const {
  return !state_->run->calls().obstacle_to({.awaited = call});
}

std::shared_ptr<const Memories> Session::memories() const { return state_->run->memories(); }

Outcome Session::finish() {
  Outcome outcome = state_->run->finish();
  state_->run.reset();
  return stopped_at_fault(std::move(outcome), state_->image, state_->setup, state_->options);
}

}  // namespace weft::engine
