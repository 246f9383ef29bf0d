#include "engine/forward/rows/pauses.hpp"

#include <algorithm>
#include <cstring>

#include "fabric/core/datapath.hpp"

namespace weft::engine::forward {

void Pauses::set_lag(Tick rest, Tick lag) {
  if (lag != this->lag()) lags_.emplace_back(rest, lag);
}

Cycle Pauses::delayed(Cycle cycle) const {
  const auto later = std::ranges::lower_bound(lags_, cycle, {}, &std::pair<Tick, Tick>::first);
  return cycle + (later == lags_.begin() ? 0 : later[-1].second);
}

Timekeeper::Count Timekeeper::place_of(const fabric::Datapath& path, const Cycle& count) {
  return {path.moment.pe.x,
          reinterpret_cast<const std::byte*>(&count) - &path.tile.at<std::byte>(0)};
}

void Timekeeper::add(Count count, Stretch stretch) {
  if (stretch.from > latest_rest_) return;
  budget().take(2 * sizeof sums_.front());
  sums_.emplace_back(count, stretch);
}

void Timekeeper::ran(const fabric::Datapath& path, const fabric::Decoded& instruction) {
  Recorder::ran(path, instruction);
  if (instruction.op != Op::end_phase || latest_rest_ < 0) return;
  const fabric::PhaseClock& phase = path.tile.phases()[instruction.target];
  Stretch pass;
  std::memcpy(&pass.from, path.frame.at(instruction.a.value), sizeof pass.from);
  pass.until = pass.from + phase.last;
  add(place_of(path, phase.total), pass);
  last_passes_[place_of(path, phase.last)] = pass;
}

void Timekeeper::waited(const fabric::Datapath& path, Tick until, const Cycle& count) {
  add(place_of(path, count), {path.tile.core().free_at, until});
}

void Timekeeper::read(const fabric::Datapath& path, const Register& which, Word word) {
  Recorder::read(path, which, word);
  has_used_counter_ |= which.kind == Register::Kind::counter;
}

void Timekeeper::wrote(const Register& which, Word word) {
  Recorder::wrote(which, word);
  has_used_counter_ |= which.kind == Register::Kind::counter_control;
}

void Timekeeper::lengthen(fabric::Tile* const* row, const Pauses& pauses) const {
  const auto add_rests = [&](const auto& entry) {
    const auto& [x, offset] = entry.first;
    const auto [from, until] = entry.second;
    row[x]->template at<Cycle>(offset) +=
        pauses.delayed(until) - pauses.delayed(from) - (until - from);
  };
  std::ranges::for_each(sums_, add_rests);
  std::ranges::for_each(last_passes_, add_rests);
}

}  // namespace weft::engine::forward
