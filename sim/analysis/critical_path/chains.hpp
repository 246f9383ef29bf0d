// Chains of causes that share their beginnings. Most lead nowhere, and are collected now and then.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

#include "analysis/critical_path/critical_path.hpp"

namespace weft::analysis {

/// A chain, by its last segment.
enum class Chain : std::uint32_t {
  none,    ///< Stands for what has not happened. It ends too early to be the cause of anything.
  origin,  ///< The start of the run.
};

/// Time spent in one way: on one line of one PE, or by wavelets.
struct Segment {
  Coord pe;
  Cycle cycles = 0;  ///< What the machine charges for it.
  Cycle end = 0;     ///< As it happened. No gap is ever charged to a segment.
  LineId line = 0;
  Chain before = Chain::none;
  StepKind kind = StepKind::code;
  Port port = Port::core;
  Color color{};
  std::uint8_t actions = 0;
};

class Chains {
 public:
  Chains();

  std::size_t size() const { return segments_.size(); }
  Cycle end(Chain chain) const { return last(chain).end; }

  /// A segment that goes on where the last one ends, in the same way, is joined with it.
  Chain extend(Chain chain, Segment segment);
  /// From first to last.
  std::vector<Segment> segments(Chain chain) const;

  using Visit = std::function<void(Chain&)>;
  /// Keeps only the chains that `for_each_kept` visits, and renumbers those in place.
  void collect(const std::function<void(const Visit&)>& for_each_kept);

 private:
  const Segment& last(Chain chain) const { return segments_[static_cast<std::size_t>(chain)]; }

  std::deque<Segment> segments_;  ///< Each comes after the one before it.
};

}  // namespace weft::analysis
