#include "engine/forward/rows/excerpt.hpp"

#include <algorithm>

namespace weft::engine::forward {
namespace {

/// How far a core may work ahead of its router.
constexpr Tick excerpt_lead = 256;

Part part_with_copies(const fabric::Fabric& whole, std::vector<Coord> tiles,
                      std::span<const Contact> contacts) {
  for (const Contact& contact : contacts) {
    for (const auto& [own, port] : contact.ends) tiles.push_back(neighbor(own, port));
  }
  Rows rows;
  for (const Coord at : tiles) rows.include(at.y);
  return {whole, rows, tiles};
}

}  // namespace

Contact::Contact(const fabric::Fabric& fabric, const LikeStrands& kind, int row) {
  for (const End end :
       {End{{kind.begin, row}, Port::left}, End{{kind.end - 1, row}, Port::right}}) {
    if (fabric.plan(end.own) != nullptr &&
        fabric.image().kind_of.contains(neighbor(end.own, end.port)))
      ends.push_back(end);
  }
}

Contact Contact::reversed() const {
  Contact contact = *this;
  for (End& end : contact.ends) end = {neighbor(end.own, end.port), opposite(end.port)};
  return contact;
}

Excerpt::Excerpt(const Source& source, std::vector<Coord> tiles, std::vector<Contact> contacts)
    : tiles_(std::move(tiles)),
      contacts_(std::move(contacts)),
      part_(part_with_copies(source.fabric, tiles_, contacts_)) {
  source.budget.take(part_.fabric.bytes());
  scheduler_.longest_window = 1;
  recorder_.emplace(part_.fabric, scheduler_, source.steering, 0, 0, source.budget);
  recorder_->add_streams(static_cast<int>(contacts_.size()));
}

Part& Excerpt::load() {
  fabric::Fabric& fabric = part_.fabric;
  if (!fabric.allocate()) throw Refusal{Obstacle::memory};
  for (int y = fabric.rows().begin; y < fabric.rows().end; ++y) fabric.load_row(y);
  for (const Contact& contact : contacts_) {
    for (const auto& [own, port] : contact.ends) fabric.tile(neighbor(own, port))->core_due = never;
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

Joint Excerpt::joint(const Contact::End& end, Tick now) const {
  return {*fabric().tile(end.own), end.port, now, fabric().image().machine.fabric.hop_cycles};
}

void Excerpt::collect(int contact, Tick now, Crossings& crossings) {
  for (const Contact::End& end : contacts_[contact].ends) {
    joint(end, now).for_each_crossing([&](Crossing crossing) {
      if (crossing.is_data())
        crossing.wavelet.payload = recorder_->streamed_out(contact, crossing.wavelet);
      if (!crossing.is_room) scheduler_.cancel_taker(neighbor(end.own, end.port), now);
      crossings.push_back(crossing);
    });
  }
}

void Excerpt::apply(int contact, Tick now, const Crossings& crossings) {
  for (Crossing crossing : crossings) {
    const Contact::End& end =
        *std::ranges::find(contacts_[contact].ends, crossing.port, &Contact::End::port);
    if (crossing.is_data())
      crossing.wavelet.payload = recorder_->streamed_in(contact, crossing.wavelet.payload);
    joint(end, now).apply(crossing);
    scheduler_.book_next(end.own, now);
  }
}

void Excerpt::check() const {
  const fabric::Journal& found = journal();
  if (found.fault || !found.excused.empty()) throw Refusal{Obstacle::faults};
  recorder_->check();
}

}  // namespace weft::engine::forward
