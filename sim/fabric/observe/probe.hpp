// Turns what cores and routers do into events for a run's observers. It changes no value and no
// cycle; at most a core is visited more often.
#pragma once

#include <vector>

#include "fabric/fabric.hpp"
#include "fabric/observe/observer.hpp"

namespace weft::fabric {

class Probe {
 public:
  /// Attaches itself to a whole fabric that is loaded, and will be stepped on one thread.
  explicit Probe(Fabric& fabric);
  ~Probe();
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;

  /// Accounts for the waits that the end of the run cut off.
  void finish(Cycle cycles);

  // probe_core.cpp
  /// A thread is about to try its next instruction.
  void offer_turn(Coord pe, int thread);
  /// The latest offer starts a task, with the head of this queue.
  void start_task(Offset queue);
  /// It starts one because this output queue has run empty.
  void await_room(Offset queue);
  /// The latest offer was taken.
  void end_turn(Tick start, Tick end);
  /// No thread can run before `tick`.
  void wait_until(Coord pe, Tick tick, bool at_rest);
  /// Likewise, and then the host activates a task.
  void wait_for_host(Coord pe, Tick tick, bool at_rest);
  void end_phase(const PhasePass& pass) const { tell(&Observer::on_phase, pass); }

  // probe.cpp
  void copied(const Moment& moment, const Lane& lane, const Branch& branch) const;
  void combining(const Moment& moment, std::span<const Lane* const> lanes) const;
  /// Before the slot is freed.
  void releasing(const Moment& moment, const Lane& lane, bool turned_switch) const;
  void fed(Coord pe, const Lane& lane, Tick arrival) const;
  void host_gap(const HostGap& gap) const { tell(&Observer::on_host_gap, gap); }

 private:
  /// When the queues of a thread's next instruction became ready, or will; perhaps never.
  struct Readiness {
    Cycle wavelet = 0;
    Cycle room = 0;
    bool on_fifo = false;  ///< A FIFO is empty or full, or its microthread is blocked.
    bool joins = false;
    /// It waits for tasks, and any one will do. `on_fifo` then says that none has been activated.
    bool between_tasks = false;
    Activity rests_on = Activity::rest;  ///< The wait that counts as rest, if one does.
  };

  struct ThreadWatch {
    Cycle since = 0;       ///< The end of its last turn.
    Cycle held_until = 0;  ///< The end of the last turn during which a FIFO or a join held it.
  };

  struct TileWatch {
    BufferId first_buffer = 0;
    std::size_t first_thread = 0;
    ThreadSet alive = 0;
    ThreadSet held = 0;
    Interval running;  ///< The latest, not yet told: it may grow, or be cut by the end of the run.
  };

  template <class Event>
  void tell(void (Observer::*hear)(const Event&), const Event& event) const {
    for (Observer* observer : world_.setup->observers) (observer->*hear)(event);
  }

  BufferId buffer_at(Coord pe, Offset queue) const;
  Queue& queue_of(BufferId buffer) const;
  ThreadWatch& watch_of(Coord pe, int thread) { return threads_[tiles_[pe].first_thread + thread]; }

  Readiness readiness(Tile& tile, int thread) const;
  Activity cause_of_stall(Tile& tile, Cycle until) const;
  void tell_interval(const Interval& interval) const;
  void tell_waits(Interval wait, const Readiness& ready);
  void watch_threads(Coord pe, Cycle now);
  void finish_core(Coord pe, Cycle cycles);

  Fabric& fabric_;
  Surroundings& world_;
  std::vector<BufferSite> buffers_;
  Grid<TileWatch> tiles_;
  std::vector<ThreadWatch> threads_;
  Turn offer_;  ///< Its transfers hold the queues' sizes before the turn.
  Readiness offer_ready_;
};

}  // namespace weft::fabric
