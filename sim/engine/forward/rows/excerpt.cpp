#include "engine/forward/rows/excerpt.hpp"

#include <algorithm>

namespace weft::engine::forward {
namespace {

/// How far a core may work ahead of its router.
constexpr Tick excerpt_lead = 256;

Part part_with_copies(const fabric::Fabric& whole, std::vector<Coord> tiles,
                      std::span<const Seam> seams) {
  for (const Seam& seam : seams) {
    for (const auto& [own, port] : seam.ends) tiles.push_back(neighbor(own, port));
  }
  Rows rows;
  for (const Coord at : tiles) rows.include(at.y);
  return {whole, rows, tiles};
}

}  // namespace

Seam::Seam(const fabric::Fabric& fabric, const LikeStrands& kind, int row) {
  for (const End end :
       {End{{kind.begin, row}, Port::left}, End{{kind.end - 1, row}, Port::right}}) {
    if (fabric.plan(end.own) != nullptr &&
        fabric.image().kind_of.contains(neighbor(end.own, end.port)))
      ends.push_back(end);
  }
}

Seam Seam::reversed() const {
  Seam seam = *this;
  for (End& end : seam.ends) end = {neighbor(end.own, end.port), opposite(end.port)};
  return seam;
}

Excerpt::Excerpt(const Source& source, std::vector<Coord> tiles, std::vector<Seam> seams)
    : tiles_(std::move(tiles)),
      seams_(std::move(seams)),
      part_(part_with_copies(source.fabric, tiles_, seams_)) {
  source.budget.take(part_.fabric.bytes());
  scheduler_.longest_window = 1;
  recorder_.emplace(part_.fabric, scheduler_, source.steering, 0, 0, source.budget);
  recorder_->add_streams(static_cast<int>(seams_.size()));
}

Part& Excerpt::load() {
  fabric::Fabric& fabric = part_.fabric;
  if (!fabric.allocate()) throw Refusal{Obstacle::memory};
  for (int y = fabric.rows().begin; y < fabric.rows().end; ++y) fabric.load_row(y);
  for (const Seam& seam : seams_) {
    for (const auto& [own, port] : seam.ends) fabric.tile(neighbor(own, port))->core_due = never;
  }
  return part_;
}

Tick Excerpt::settled_at() {
  const MachineSpec& machine = fabric().image().machine;
  Cycle latest = latest_step_ + std::max(machine.ramp.latency, machine.fabric.hop_cycles);
  for (const Coord at : tiles_) {
    if (fabric::Tile* tile = fabric().tile(at); has_code(tile))
      latest = std::max(latest, tile->core().free_at);
  }
  return static_cast<Tick>(latest + 1);
}

void Excerpt::step(Tick now) {
  scheduler_.run_window(now, now + excerpt_lead);
  latest_step_ = now;
}

Joint Excerpt::joint(const Seam::End& end, Tick now) const {
  return {*fabric().tile(end.own), end.port, now, fabric().image().machine.fabric.hop_cycles};
}

void Excerpt::collect(int seam, Tick now, Crossings& crossings) {
  for (const Seam::End& end : seams_[seam].ends) {
    joint(end, now).for_each_crossing([&](Crossing crossing) {
      if (crossing.is_data())
        crossing.wavelet.payload = recorder_->streamed_out(seam, crossing.wavelet);
      if (!crossing.is_room) scheduler_.cancel_taker(neighbor(end.own, end.port), now);
      crossings.push_back(crossing);
    });
  }
}

void Excerpt::apply(int seam, Tick now, const Crossings& crossings) {
  for (Crossing crossing : crossings) {
    const Seam::End& end = *std::ranges::find(seams_[seam].ends, crossing.port, &Seam::End::port);
    if (crossing.is_data())
      crossing.wavelet.payload = recorder_->streamed_in(seam, crossing.wavelet.payload);
    joint(end, now).apply(crossing);
    scheduler_.book_next(end.own, now);
  }
}

void Excerpt::check() const {
  const fabric::Journal found = journal();
  if (found.fault || !found.excused.empty()) throw Refusal{Obstacle::faults};
  recorder_->check();
}

}  // namespace weft::engine::forward
