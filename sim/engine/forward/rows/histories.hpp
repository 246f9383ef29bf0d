// What one kind of strand does in each cycle, remembered by all that it was handed before.
//
// The histories form a tree, with a cycle on each branch. A strand that takes a known branch costs
// next to nothing. The first to take a new one has it worked out by a *stand-in*, which is an
// Excerpt of one such strand. If the branch leaves the middle of a history, a new stand-in is first
// brought that far. Here rows 1 and 2 are handed a wavelet after cycle 4, and row 3 after cycle 5:
//
//     cycle   3     4       5     6
//             o --- o --w-- o --- o     rows 1 and 2, on the first stand-in
//                   `------ o -w- o     row 3, on a second
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "engine/forward/rows/estimates.hpp"
#include "engine/forward/rows/excerpt.hpp"

namespace weft::engine::forward {

class Histories {
 public:
  /// A strand's state after one of its cycles.
  struct Point {
    Point* parent = nullptr;
    Tick cycle = -1;
    bool rests = false;  ///< It would stay as it is, so it need not go on until it is handed more.
    bool keeps_time = false;  ///< Even so, how long it rests may show in its cycle counters.
    Crossings inputs;         ///< After the parent's cycle.
    Crossings outputs;        ///< In this one.
    std::vector<Point*> branches;
    Excerpt* stand_in = nullptr;  ///< If one has got just this far.
  };

  Histories(const Source& source, const LikeStrands& kind) : source_(source), kind_(kind) {}

  // These may throw a Refusal.
  Point& first() { return next(points_.front(), {}); }
  Point& next(Point& from, const Crossings& inputs);
  Excerpt& stand_in_at(Point& point);
  void check() const;

  void add_work(const WorkMeter& meter, Estimate& estimate) const;

 private:
  std::unique_ptr<Excerpt> make_stand_in(int row) const;
  void step_twin(const Point& point);

  Source source_;
  const LikeStrands& kind_;
  std::deque<Point> points_{1};  ///< The first is that before any cycle.
  std::vector<std::unique_ptr<Excerpt>> stand_ins_;
  /// Goes with the first stand-in, on another row's values. If the values steer the kernels, the
  /// two soon part, which ends an attempt long before its guards would.
  std::unique_ptr<Excerpt> twin_;
};

}  // namespace weft::engine::forward
