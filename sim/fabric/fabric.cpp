#include "fabric/fabric.hpp"

#include <algorithm>
#include <utility>

#include "base/computer.hpp"
#include "fabric/core/configuration.hpp"
#include "fabric/core/shake.hpp"
#include "fabric/core/threads.hpp"
#include "fabric/router/feeding.hpp"
#include "fabric/router/filter.hpp"

namespace weft::fabric {

Fabric::Fabric(const Image& image, const Setup& setup, Rows rows, Unplanned /*tag*/)
    : image_(image), rows_(rows), planner_(image, setup) {
  world_.image = &image;
  world_.machine = &image.machine;
  world_.setup = &setup;
  world_.turn_by_turn = setup.shake || !setup.observers.empty() || !setup.fast_paths;
  world_.host_inputs = {image, &HostPort::streams_in, setup.inputs.size()};
  world_.host_outputs = {image, &HostPort::streams_out, setup.outputs.size()};
  world_.host_words.resize(world_.host_inputs.end() - world_.host_inputs.first());
  world_.words_sent.resize(world_.host_inputs.end());
  world_.words_received.resize(world_.host_outputs.end());
  world_.cable_cycles = setup.cable_cycles.value_or(image.machine.fabric.hop_cycles);
  world_.cable_starts.resize(setup.cables.size());
  world_.cable_ends.resize(setup.cables.size());
}

Fabric::Fabric(const Fabric& whole, Rows rows, std::span<const Coord> kept)
    : Fabric(whole.image_, *whole.world_.setup, rows, Unplanned{}) {
  for (const auto [x, y] : kept) {
    const Plan* plan = whole.plan({x, y});
    if (plan != nullptr && std::exchange(plans_[{x, y - rows.begin}], plan) == nullptr)
      bytes_ += plan->floor->bytes;
  }
}

Fabric::Fabric(const Image& image, const Setup& setup, Rows rows)
    : Fabric(image, setup, rows, Unplanned{}) {
  // With a border, so that every tile has four neighbors to look up.
  Grid<const Floorplan*> floors(width() + 2, rows.size() + 2);
  for (int y = 0; y < floors.height; ++y) {
    for (int x = 0; x < floors.width; ++x) {
      floors[{x, y}] = planner_.floorplan_at(image.wrapped({x - 1, y - 1 + rows.begin}));
    }
  }
  for (int y = 0; y < rows.size(); ++y) {
    for (int x = 0; x < width(); ++x) {
      Site site{{x, y + rows.begin}, &image.machine, &setup};
      for (const Port port : all_ports) {
        site.floors[number(port)] = floors[neighbor({x + 1, y + 1}, port)];
      }
      if (site.floor().bytes > 0) plans_[{x, y}] = &planner_.plan_at(site);
      bytes_ += site.floor().bytes;
    }
  }
}

bool Fabric::allocate() {
  if (bytes_ == 0) return true;
  // Each cycle touches a few lines of many tiles, which small pages would turn into TLB misses.
  block_ = map_pages(bytes_);
  if (!block_) return false;
  auto* next = static_cast<std::byte*>(block_.get());
  for (std::size_t i = 0; i < plans_.cells.size(); ++i) {
    if (plans_.cells[i] == nullptr) continue;
    tiles_.cells[i] = reinterpret_cast<Tile*>(next);
    next += plans_.cells[i]->floor->bytes;
  }
  return true;
}

void Fabric::load_row(int y) {
  for (int x = 0; x < width(); ++x) {
    if (const Plan* plan = plans_[{x, y - rows_.begin}]) load_tile({x, y}, *plan);
  }
}

void Fabric::load_tile(Coord at, const Plan& plan) {
  Tile& loaded =
      *new (tile(at)) Tile{.plan = &plan, .general = plan.general, .watched = world_.turn_by_turn};
  for (const Port port : link_ports) {
    const Coord other = image_.beyond(at, port);
    if (!tiles_.contains({other.x, other.y - rows_.begin}) || tile(other) == nullptr) continue;
    loaded.neighbors[number(port)] = static_cast<std::int32_t>(tile(other) - &loaded);
  }
  const TileKind& kind = *plan.floor->kind;
  for (const Route& route : kind.routes) {
    loaded.router.switches.set(route.color, route.start);
    if (route.torn_down) loaded.router.torn_down |= color_bit(route.color);
  }
  loaded.general |= loaded.router.torn_down != 0;
  for (FilterState* state = loaded.filters(); const ColorFilter& filter : kind.filters) {
    new (state++) FilterState(first_state(filter.counter));
  }
  std::uninitialized_default_construct_n(loaded.junctions(), std::popcount(kind.packet_colors));
  for (const Buffer& buffer : plan.floor->buffers) {
    new (&loaded.queue(buffer.queue)) Queue(buffer.empty.capacity);
  }
  for (const Lane& lane : plan.lanes) {
    if (lane.stream >= 0) fill_from_stream(loaded, lane, at, world_, 0);
  }
  if (plan.code != nullptr) load_core(at, loaded);
}

void Fabric::load_core(Coord at, Tile& loaded) const {
  const Kernel& kernel = loaded.kernel();
  const Setup& setup = *world_.setup;
  const int delay = setup.shake ? shake_delay(*setup.shake, at, 0) : 0;
  new (&loaded.core()) Core{.free_at = delay, .busy = delay};
  std::uninitialized_default_construct_n(loaded.threads(), kernel.threads);
  Threads(loaded).start_first();
  const Floorplan& floor = *loaded.plan->floor;
  if (floor.tasks != 0) {
    TaskBits& tasks =
        *new (&loaded.tasks()) TaskBits{.blocked_microthreads = kernel.blocked_microthreads};
    for (int index = 0; const Task& task : kernel.tasks) {
      tasks.active |= std::uint32_t{task.active} << index;
      tasks.urgent |= std::uint32_t{task.urgent} << index;
      tasks.blocked |= std::uint32_t{task.blocked} << index++;
    }
  }
  for (const int color : SetBits{floor.notices != 0 ? loaded.router.torn_down : 0})
    loaded.queue(floor.notices).push({static_cast<Bits>(color), Wavelet::Kind::control}, 0);
  std::uninitialized_default_construct_n(loaded.fifo_wants(), kernel.vector_fifos.size());
  if (floor.configuration != 0) load_configuration(loaded);
  std::uninitialized_default_construct_n(loaded.phases(), kernel.phases.size());
  std::ranges::copy(kernel.registers, loaded.memory() - kernel.registers.size());
  std::ranges::copy(kernel.memory, loaded.memory());
  if (setup.load) setup.load(at, {loaded.memory(), kernel.memory.size()});
  loaded.core_due = delay;
}

void Fabric::land(int cable, std::span<const InTransit> wavelets) {
  Tile& receiver = *tile(world_.setup->cables[cable].to.pe);
  std::ranges::copy(wavelets, std::back_inserter(world_.cable_ends[cable]));
  feed_from_cable(receiver, *std::ranges::find(receiver.plan->lanes, cable, &Lane::cable), world_);
}

void Fabric::shift_epoch(Tick ticks) {
  world_.epoch += ticks;
  for (Tile* shifted : tiles_.cells) {
    if (shifted == nullptr) continue;
    for (const Buffer& buffer : shifted->plan->floor->buffers) {
      shifted->queue(buffer.queue).shift(ticks);
    }
    if (shifted->plan->code != nullptr) shifted->core().free_at -= ticks;
    if (shifted->core_due < never) shifted->core_due -= ticks;
    shifted->booked = std::max(shifted->booked - ticks, -1);
  }
}

}  // namespace weft::fabric
