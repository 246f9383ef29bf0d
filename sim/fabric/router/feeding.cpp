#include "fabric/router/feeding.hpp"

#include <algorithm>

#include "fabric/observe/probe.hpp"
#include "fabric/witness.hpp"

namespace weft::fabric {
namespace {

void feed(Tile& tile, const Lane& lane, Coord pe, const Surroundings& world, Wavelet wavelet,
          Tick arrival) {
  tile.queue(lane.queue).push(wavelet, arrival);
  tile.pending |= lane.bit;
  if (world.probe != nullptr) world.probe->fed(pe, lane, arrival);
}

/// Puts the next word of a lane's input stream in it, if one is left.
void feed_from_stream(Tile& tile, const Lane& lane, Coord pe, Surroundings& world, Tick arrival) {
  const std::size_t stream =
      lane.stream == own_stream ? world.host_inputs.number_of(pe, lane.color) : lane.stream;
  const std::vector<std::uint32_t>& words = world.words_of(stream);
  std::size_t& sent = world.words_sent[stream];
  if (sent == words.size()) return;
  Bits payload = words[sent++];
  if (world.witness != nullptr)
    payload = world.witness->streamed_in(static_cast<int>(stream), payload);
  feed(tile, lane, pe, world, {payload}, arrival);
}

}  // namespace

void fill_from_stream(Tile& tile, const Lane& lane, Coord pe, Surroundings& world, Tick now) {
  const FabricSpec& fabric = world.machine->fabric;
  const Queue& queue = tile.queue(lane.queue);
  for (int i = 0, free = queue.capacity() - queue.size(); i < free; ++i)
    feed_from_stream(tile, lane, pe, world, now + fabric.hop_cycles + i / fabric.link_width);
}

void feed_from_cable(Tile& tile, const Lane& lane, Surroundings& world) {
  const Queue& queue = tile.queue(lane.queue);
  for (auto& waiting = world.cable_ends[lane.cable]; !waiting.empty() && !queue.tail().full();
       waiting.pop_front()) {
    const auto& [arrival, wavelet] = waiting.front();
    feed(tile, lane, world.setup->cables[lane.cable].to.pe, world, wavelet,
         static_cast<Tick>(std::max<Cycle>(arrival - world.epoch, queue.tail().room())));
  }
}

void release_and_feed(RouterCycle& cycle, const Lane& lane, const Moment& moment,
                      bool turned_switch) {
  Surroundings& world = *moment.world;
  if (world.probe != nullptr) world.probe->releasing(moment, lane, turned_switch);
  cycle.release(lane, cycle.tile.queue(lane.queue));
  if (lane.stream >= 0)
    feed_from_stream(cycle.tile, lane, moment.pe, world,
                     cycle.now + 1 + world.machine->fabric.hop_cycles);
  if (lane.cable >= 0) feed_from_cable(cycle.tile, lane, world);
  if (lane.is_fed()) cycle.wake_at(cycle.now + 1);
  moment.journal->note_move(moment.cycle);
}

}  // namespace weft::fabric
