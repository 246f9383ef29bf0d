// Steps the tiles that have something to do, a window of cycles at a time.
//
// Nothing travels more than a hop a cycle, so a row can take its cycle t as soon as the two rows
// beside it have taken t − 1. Within a window the scheduler therefore works along diagonals of
// (row, cycle), which keeps a few rows in the host's cache for all the window's cycles. Threads
// each take a band of rows that shrinks by a row a cycle; the wedges left between the bands are
// filled in afterwards. No two threads ever touch one row, so nothing here is atomic.
//
//     cycle ^        \  wedge  /
//           |  band   \       /   band
//           |          \     /
//           +-----------seam-----------> row
#pragma once

#include <cstdint>
#include <vector>

#include "engine/agenda.hpp"
#include "engine/workers.hpp"
#include "fabric/fabric.hpp"

namespace weft::engine {

using fabric::Rows;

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
};

class Scheduler {
 public:
  static constexpr int max_window = Agenda::wheel_size / 2;

  /// A window with less work than `grain` tile steps is not worth sharing between threads.
  Scheduler(fabric::Fabric& fabric, Workers& workers, std::int64_t grain);

  /// The first tick from `from` on at which a tile is booked; `never` if there is none.
  Tick next_tick(Tick from);

  /// Runs a window from `start` that ends by `end`, and returns where it ended.
  Tick run_window(Tick start, Tick end, Tick limit);

  void shift_epoch(Tick ticks);

  std::optional<Cycle> first_fault() const;
  fabric::Journal journal() const;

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

  fabric::Fabric& fabric_;
  Workers& workers_;
  std::int64_t grain_;
  std::vector<Agenda> agendas_;
  Rows booked_;  ///< No other row has a booking.
  std::vector<Task> tasks_;
};

}  // namespace weft::engine
