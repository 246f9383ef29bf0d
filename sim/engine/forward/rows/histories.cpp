#include "engine/forward/rows/histories.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace weft::engine::forward {
namespace {

bool differ_only_in_values(const Crossings& these, const Crossings& those) {
  return std::ranges::equal(these, those, [](const Crossing& one, const Crossing& other) {
    return one.port == other.port && one.color == other.color && one.is_room == other.is_room &&
           one.wavelet.kind == other.wavelet.kind &&
           (one.is_data() || one.wavelet.payload == other.wavelet.payload);
  });
}

/// Whether a trace ends in so many like rounds that skipping periods is likely to save more.
bool goes_round_and_round(std::string_view trace) {
  constexpr std::size_t sample = 64;
  constexpr std::size_t rounds = 32;
  if (trace.size() < rounds * sample) return false;
  const std::size_t last = trace.size() - sample - 8;  // An unfinished vector's count lies beyond.
  const std::size_t before = trace.rfind(trace.substr(last, sample), last - 1);
  if (before == std::string_view::npos || rounds * (last - before) > before) return false;
  const std::size_t span = rounds * (last - before);
  return trace.substr(last - span, span) == trace.substr(before - span, span);
}

/// Takes a stand-in from the parent of a point to the point, and returns its outputs.
Crossings take_to(const Histories::Point& point, Excerpt& stand_in) {
  if (point.parent->rests) stand_in.recorder().note_rest(point.parent->cycle);
  stand_in.apply(0, point.parent->cycle, point.inputs);
  Crossings outputs;
  if (stand_in.next_cycle(point.cycle) == point.cycle) {
    stand_in.step(point.cycle);
    stand_in.collect(0, point.cycle, outputs);
  }
  return outputs;
}

}  // namespace

Histories::Point& Histories::next(Point& from, const Crossings& inputs) {
  for (Point* branch : from.branches) {
    if (differ_only_in_values(branch->inputs, inputs)) return *branch;
  }
  Excerpt& stand_in = stand_in_at(from);
  Point& point =
      points_.emplace_back(Point{.parent = &from, .cycle = from.cycle + 1, .inputs = inputs});
  from.branches.push_back(&point);
  point.stand_in = std::exchange(from.stand_in, nullptr);
  point.outputs = take_to(point, stand_in);
  point.rests =
      stand_in.next_cycle(point.cycle + 1) >= never && point.cycle >= stand_in.settled_at();
  point.keeps_time = stand_in.recorder().has_used_counter();
  source_.budget.take(2 * sizeof point);
  if (&stand_in == stand_ins_.front().get()) step_twin(point);
  return point;
}

void Histories::step_twin(const Point& point) {
  if (!twin_) twin_ = make_stand_in(kind_.rows.back());
  if (!differ_only_in_values(take_to(point, *twin_), point.outputs))
    throw Refusal{Obstacle::turned};
  if (!std::has_single_bit(point.cycle + 1U)) return;
  const Recording& recorded = point.stand_in->recorder().so_far();
  if (!std::ranges::equal(recorded.pes, twin_->recorder().so_far().pes, {}, &PeRecording::trace,
                          &PeRecording::trace))
    throw Refusal{Obstacle::turned};
  const auto length = [](const PeRecording& pe) { return pe.trace.size(); };
  if (!source_.options.trial.any_rows &&
      goes_round_and_round(std::ranges::max_element(recorded.pes, {}, length)->trace))
    throw Refusal{Obstacle::repeats};
}

Excerpt& Histories::stand_in_at(Point& point) {
  if (point.stand_in != nullptr) return *point.stand_in;
  // The first and the last row often have a history of their own. But if many do, few will follow.
  if (stand_ins_.size() == 2 + kind_.rows.size() / 32 && !source_.options.trial.any_rows)
    throw Refusal{Obstacle::unlike_inputs};
  Excerpt& stand_in = *stand_ins_.emplace_back(make_stand_in(kind_.rows.front()));
  std::vector<const Point*> path;
  for (const Point* back = &point; back->parent != nullptr; back = back->parent)
    path.push_back(back);
  for (auto next = path.rbegin(); next != path.rend(); ++next) {
    if (!differ_only_in_values(take_to(**next, stand_in), (*next)->outputs))
      throw Refusal{Obstacle::turned};
  }
  return *(point.stand_in = &stand_in);
}

std::unique_ptr<Excerpt> Histories::make_stand_in(int row) const {
  std::vector<Coord> tiles;
  for (Coord at{kind_.begin, row}; at.x < kind_.end; ++at.x) {
    if (source_.fabric.plan(at) != nullptr) tiles.push_back(at);
  }
  return std::make_unique<Excerpt>(source_, std::move(tiles),
                                   std::vector{Contact(source_.fabric, kind_, row)});
}

void Histories::check() const {
  for (const std::unique_ptr<Excerpt>& stand_in : stand_ins_) stand_in->check();
}

void Histories::add_work(const WorkMeter& meter, Estimate& estimate) const {
  const Work first = meter.read(stand_ins_.front()->journal());
  estimate.all.add(first, static_cast<double>(kind_.rows.size()));
  estimate.recorded.add(first);  // For the twin.
  for (const std::unique_ptr<Excerpt>& stand_in : stand_ins_)
    estimate.recorded.add(meter.read(stand_in->journal()));
  estimate.cycles += 2 * static_cast<double>(points_.size());
}

}  // namespace weft::engine::forward
