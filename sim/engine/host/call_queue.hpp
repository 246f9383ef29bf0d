// The calls that a host has made and the PEs have not finished. It knows nothing of time: that is
// the job of conductor.hpp.
#pragma once

#include <functional>
#include <list>
#include <map>

#include "engine/host/host_end.hpp"
#include "fabric/host_access.hpp"

namespace weft::engine {

/// The words of each call that has brought all of its own, by its number: `count` for each PE.
using Replies = std::map<std::size_t, std::vector<std::uint32_t>>;

class CallQueue {
 public:
  /// A moment at which the host acts.
  struct Pause {
    fabric::Tick now = 0;
    bool at_rest = false;             ///< Nothing can move.
    std::function<void(Coord)> wake;  ///< Has a tile stepped at `now`.
  };

  /// What some PEs have just taken.
  struct Delivery {
    const HostCall* call = nullptr;
    int pes = 0;
  };

  CallQueue(fabric::Fabric& fabric, const HostScript& script) : fabric_(fabric), script_(script) {}

  /// Offers the open calls in order, up to the first that some PE takes.
  std::optional<Delivery> offer_open_calls(const Pause& pause);
  /// Opens one more, and offers it. The others must have been offered in vain at this pause.
  std::optional<Delivery> open(std::size_t call, const Pause& pause);

  /// The first call that keeps the host in this wait or poll.
  std::optional<std::size_t> obstacle_to(const HostCall& wait) const;
  /// Whether the latest offers met a PE that was only in the middle of a task.
  bool met_a_running_task() const { return met_a_running_task_; }
  bool has_busy_mailbox() const;
  /// Whether no open call can get further until some launched function ends.
  bool is_held_by_launches() const;
  /// Likewise of a call that is not open yet.
  bool would_be_held_by_launches(const HostCall& call) const {
    return is_held(call, takers_of(call));
  }
  /// A call that no PE can take may only be queued behind another. This gives the first of those.
  StuckCall stuck_at(std::size_t call) const;

  void note_impatience(std::size_t call) { impatient_call_ = impatient_call_.value_or(call); }
  /// As in HostEnd.
  std::optional<std::size_t> impatient_call() const { return impatient_call_; }

  Replies replies;
  std::map<std::size_t, std::size_t> reply_hashes;  ///< They stay when the replies are taken.
  std::vector<Overrun> overruns;

 private:
  struct OpenCall {
    std::size_t number = 0;
    std::vector<int> untaken;  ///< Of the call's PEs.
    /// Those whose stream has begun and not ended. For a drain, each with the place of its first
    /// word among all that the PE sends.
    std::vector<std::pair<int, std::size_t>> streaming;
    std::vector<std::uint32_t> brought;
    bool met_motion = false;  ///< Some PE took it while the fabric was not at rest.
  };

  std::vector<int> takers_of(const HostCall& call) const;
  bool is_held(const HostCall& call, const std::vector<int>& untaken) const;
  std::optional<Delivery> offer(std::list<OpenCall>::iterator open, const Pause& pause);
  bool can_take(const HostCall& call, Coord pe);
  void take(OpenCall& open, int index, const Pause& pause);
  void copy(OpenCall& open, int index, const fabric::HostAccess& pe);
  bool came_too_soon(const OpenCall& read, const Pause& pause);
  bool has_streamed(OpenCall& open, int index, std::size_t first, const Pause& pause);

  fabric::Fabric& fabric_;
  const HostScript& script_;
  std::list<OpenCall> open_;
  /// Each round of offers has a number, and a PE that bears it takes no later call in that round.
  std::int64_t round_ = 0;
  Grid<std::int64_t> held_{fabric_.width(), fabric_.rows().size(), -1};
  /// For each stream out, the words that drains have laid claim to.
  std::vector<std::size_t> claimed_ = std::vector<std::size_t>(fabric_.world().host_outputs.end());
  bool met_a_running_task_ = false;
  std::optional<std::size_t> impatient_call_;
};

}  // namespace weft::engine
