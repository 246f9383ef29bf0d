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
  if (&stand_in == stand_ins_.front().get()) step_control(point);
  return point;
}

void Histories::step_control(const Point& point) {
  if (!control_) control_ = make_stand_in(kind_.rows.back());
  take_to(point, *control_);
  if (std::has_single_bit(point.cycle + 1U) &&
      !control_->recorder().has_traces_of(point.stand_in->recorder()))
    throw Refusal{Obstacle::turned};
}

Excerpt& Histories::stand_in_at(Point& point) {
  if (point.stand_in != nullptr) return *point.stand_in;
  if (std::ssize(stand_ins_) == most_) throw Refusal{Obstacle::unlike_inputs};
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
                                   std::vector{Seam(source_.fabric, kind_, row)});
}

void Histories::check() const {
  for (const std::unique_ptr<Excerpt>& stand_in : stand_ins_) stand_in->check();
}

}  // namespace weft::engine::forward
