// A run whose host is still making its calls. engine::run() makes the same run again from its
// Setup.
#pragma once

#include <memory>

#include "engine/engine.hpp"
#include "engine/host/call_queue.hpp"

namespace weft::engine {

class Session {
 public:
  /// The setup must have a host, whose script may grow between the calls below. Throws as run()
  /// does.
  Session(const Image& image, Setup setup, Options options);
  ~Session();

  /// Runs until the host has made every call of its script. Returns false if the run ended first.
  bool catch_up(Goal goal);

  // Each of these gives what is new since it was last called.
  Replies take_replies();
  std::vector<Overrun> take_overruns();

  /// Whether a wait for this call would end at once.
  bool is_done(std::size_t call) const;
  /// As they are now.
  std::shared_ptr<const Memories> memories() const;

  /// Once, last, after catching up to Goal::rest.
  Outcome finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft::engine
