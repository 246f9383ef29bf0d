// Steps the tiles that have something to do, a window of cycles at a time.
//
// Stepping the whole fabric once a cycle would push every tile out of the host's cache before its
// next step. But nothing travels more than a hop a cycle, so a row can take its cycle t as soon as
// the two rows beside it have taken t − 1. The scheduler therefore works along diagonals of (row,
// cycle), and a few rows stay in the cache for all the cycles of a window. The order of steps is:
//
//     cycle 2    6  9  12
//     cycle 1    3  5  8  11
//     cycle 0    1  2  4  7  10     for the rows 0, 1, 2, 3 and 4
//
// The same fact lets threads work without locks. Each takes a band of rows that shrinks by a row a
// cycle, so it never needs what another thread is doing. The wedges left between the bands are
// filled in afterwards. Those between two ranks are the job of ranks/borders.cpp.
//
//     cycle ^        \  wedge  /
//           |  band   \       /   band
//           |          \     /
//           +-----------seam-----------> row
#pragma once

#include <cstdint>
#include <vector>

#include "engine/agenda.hpp"
#include "engine/ranks/part.hpp"
#include "engine/workers.hpp"

namespace weft::engine {

struct Window {
  Tick start = 0;
  int length = 0;
  Tick limit = 0;  ///< No core starts a turn from here on.
};

/// A region of (row, cycle) within a window. Each edge moves by its slope in every cycle.
struct Trapezoid {
  Rows first;  ///< In the window's first cycle.
  int begin_slope = 0;
  int end_slope = 0;

  bool contains(int y, int cycle) const {
    return y >= first.begin + begin_slope * cycle && y < first.end + end_slope * cycle;
  }
};

class Scheduler {
 public:
  static constexpr int max_window = Agenda::wheel_size / 2;

  /// A window with less work than `grain` tile steps is not worth sharing between threads.
  Scheduler(Part& part, Workers& workers, std::int64_t grain);

  /// The first tick from `from` on at which a tile is booked; `never` if there is none.
  Tick next_tick(Tick from);

  /// Runs a window from `start`, and returns where it ended. No tile goes past `limit`.
  Tick run_window(Tick start, Tick limit);
  /// Once nothing is booked before `next`, takes each core as far towards `limit` as can be known.
  void run_cores_ahead(Tick next, Tick limit);

  /// For one who changes a tile between windows. The next must start at `now`.
  void book(Coord at, Tick now) {
    agenda(at.y).book(now, at.x);
    ++agenda(at.y).work;
    booked_.include(at.y);
  }

  // For one who changes tiles after a window of just the cycle `now`.
  void book_next(Coord at, Tick now) {
    agenda(at.y).book(now + 1, at.x);
    booked_.include(at.y);
  }
  /// The tile is not to be stepped for what was sent to it in that cycle.
  void cancel_taker(Coord at, Tick now) { agenda(at.y).cancel(now + hop_, at.x); }

  void shift_epoch(Tick ticks);

  std::optional<Cycle> first_fault() const;
  Cycle moved_until() const;
  fabric::Journal journal() const;
  /// The same without a copy, if there is just one worker.
  const fabric::Journal& lone_journal() const { return tasks_.front().journal; }
  /// Adds what happened without being stepped.
  void credit(const fabric::Journal& skipped) { tasks_.front().journal.merge(skipped); }

  bool shares_windows = true;  ///< Between threads, where that pays.
  int longest_window = max_window;

 private:
  struct alignas(fabric::cache_line) Task {
    fabric::Journal journal;
    Rows active;  ///< No other row has a booking in this window that this task could see.
  };

  Agenda& agenda(int y) { return agendas_[y - fabric_.rows().begin]; }
  std::vector<int> choose_seams(int length, std::int64_t work);
  void run_bands(const Window& window, const std::vector<int>& seams);
  void run_trapezoid(const Window& window, const Trapezoid& region, Task& task);
  void run_row(const Window& window, int y, Tick tick, Task& task);
  /// For each link port, the tiles of one word of a row whose neighbor behind it is meant.
  using Neighbors = std::array<std::uint64_t, link_ports.size()>;
  void book_neighbors(int y, int word, const Neighbors& of, Tick tick, Task& task);
  /// Books those that lie across a joined edge, and returns the others.
  Neighbors book_across_edges(int y, int word, Neighbors of, Tick tick);

  void carry_cables(Tick next);  // cables.cpp

  // borders.cpp
  void run_borders(const Window& window);
  void swap_crossings(Tick tick, const std::array<std::vector<int>, 2>& stepped);

  Part& part_;
  fabric::Fabric& fabric_ = part_.fabric;
  /// After so long a neighbor is stepped to take a wavelet. If the hop is longer, it books itself
  /// again.
  int hop_ = std::min(fabric_.image().machine.fabric.hop_cycles, max_window);
  bool wraps_ = part_.wraps() || fabric_.image().machine.fabric.wrap_x != 0;
  Trapezoid interior_;  ///< What this rank can do in a window without hearing from another.
  Workers& workers_;
  std::int64_t grain_;
  int last_length_ = 1;  ///< Of the window that the agendas' work was counted in.
  std::vector<Agenda> agendas_;
  Rows booked_;  ///< No other row has a booking.
  std::vector<Task> tasks_;
};

}  // namespace weft::engine
