// The probe's numbering of the buffers, and the routers' events.
#include "fabric/observe/probe.hpp"

#include <algorithm>

namespace weft::fabric {
namespace {

template <class Test>
int count_slots(const Queue& queue, const Test& test) {
  int count = 0;
  for (int i = 0; i < queue.capacity(); ++i) count += test(queue.behind_head(i)) ? 1 : 0;
  return count;
}

}  // namespace

Probe::Probe(Fabric& fabric)
    : fabric_(fabric), world_(fabric.world()), tiles_(fabric.width(), fabric.rows().size()) {
  for_each_coord(tiles_, [&](Coord pe) {
    Tile* tile = fabric_.tile(pe);
    if (tile == nullptr) return;
    tiles_[pe] = {static_cast<BufferId>(buffers_.size()), threads_.size()};
    for (const auto& [queue, empty] : tile->plan->floor->buffers) {
      buffers_.push_back(
          {pe, empty.kind, empty.color, static_cast<std::int16_t>(empty.capacity), empty.socket});
    }
    if (tile->plan->code == nullptr) return;
    threads_.resize(threads_.size() + tile->kernel().threads);
    tiles_[pe].alive = tile->core().alive;
  });
  for (Observer* observer : world_.setup->observers) observer->begin(buffers_);

  // Only a stream's first words are in the fabric before it starts.
  for (BufferId buffer = 0; buffer < std::ssize(buffers_); ++buffer) {
    const Queue& queue = queue_of(buffer);
    for (int i = 0; i < queue.size(); ++i) {
      tell(&Observer::on_feed, {queue.behind_head(i).arrival(), buffer});
    }
  }
  world_.probe = this;
}

Probe::~Probe() { world_.probe = nullptr; }

void Probe::finish(Cycle cycles) {
  for_each_coord(tiles_, [&](Coord pe) {
    if (fabric_.image().kernel_at(pe) != nullptr) return finish_core(pe, cycles);
    tell(&Observer::on_gap, {pe, Activity::rest, cycles});
  });
  for (BufferId buffer = 0; buffer < std::ssize(buffers_); ++buffer) {
    if (buffers_[buffer].kind != BufferState::Kind::output) continue;
    tell(&Observer::on_level, {buffer, queue_of(buffer).size()});
  }
  for (Observer* observer : world_.setup->observers) observer->end(cycles);
}

BufferId Probe::buffer_at(Coord pe, Offset queue) const {
  const std::vector<Buffer>& buffers = fabric_.tile(pe)->plan->floor->buffers;
  const auto index = std::ranges::find(buffers, queue, &Buffer::queue) - buffers.begin();
  return tiles_[pe].first_buffer + static_cast<BufferId>(index);
}

Queue& Probe::queue_of(BufferId buffer) const {
  const Coord pe = buffers_[buffer].pe;
  Tile& tile = *fabric_.tile(pe);
  return tile.queue(tile.plan->floor->buffers[buffer - tiles_[pe].first_buffer].queue);
}

// A queue's level is read from its stamps, since its core may have worked far ahead.

void Probe::copied(const Moment& moment, const Lane& lane, const Branch& branch) const {
  Copy copy{.pe = moment.pe,
            .cycle = moment.cycle,
            .port = branch.port,
            .from = buffer_at(moment.pe, lane.queue),
            .color = branch.color,
            .cable = branch.kind == Branch::Kind::cable ? branch.index : -1,
            .filtered = branch.kind == Branch::Kind::filtered};
  if (branch.needs_room()) {
    copy.to = buffer_at(fabric_.image().beyond(moment.pe, branch.port), branch.queue);
  }
  tell(&Observer::on_copy, copy);
  if (copy.to == no_buffer || copy.port != Port::core) return;
  const auto is_taken = [&](const Slot& slot) { return !slot.has_room_by(moment.now); };
  tell(&Observer::on_level, {copy.to, count_slots(queue_of(copy.to), is_taken)});
}

void Probe::combining(const Moment& moment, std::span<const Lane* const> lanes) const {
  std::vector<BufferId> buffers;
  for (const Lane* lane : lanes) buffers.push_back(buffer_at(moment.pe, lane->queue));
  tell(&Observer::on_merger, {moment.cycle, buffers});
}

void Probe::releasing(const Moment& moment, const Lane& lane, bool turned_switch) const {
  const BufferId buffer = buffer_at(moment.pe, lane.queue);
  tell(&Observer::on_release, {moment.cycle, buffer, turned_switch});
  if (lane.port != Port::core) return;
  const auto is_taken = [&](const Slot& slot) {
    return slot.has_arrived_by(moment.now + world_.machine->ramp.latency);
  };
  tell(&Observer::on_level, {buffer, count_slots(queue_of(buffer), is_taken)});
}

void Probe::fed(Coord pe, const Lane& lane, Tick arrival) const {
  tell(&Observer::on_feed, {world_.epoch + arrival, buffer_at(pe, lane.queue), lane.cable});
}

}  // namespace weft::fabric
