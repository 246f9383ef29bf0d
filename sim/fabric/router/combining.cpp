#include "fabric/router/combining.hpp"

#include <bit>

#include "fabric/observe/probe.hpp"
#include "fabric/router/feeding.hpp"

namespace weft::fabric {

Combination::Combination(Tile& tile, const RouterSetting& router, const Lane& lane)
    : tile_(tile), lane_(lane) {
  const RouteSetting& route = tile.routes()[number(lane.color)];
  const PortSet ports = route.positions[router.switches.position(lane.color)].inputs;
  const Queue& queue = tile.queue(lane.queue);
  if (!route.combine || std::popcount(ports.bits) < 2 || !ports.has(lane.port) ||
      has_color(router.torn_down, lane.color) || queue.branches_done != 0 ||
      queue.head().wavelet().kind != Wavelet::Kind::data)
    return;
  ports_ = ports;
  for (const Lane& input : tile.plan->lanes) {
    if (input.color == lane.color && ports.has(input.port)) inputs_.push_back(&input);
  }
}

bool Combination::is_ready(Tick now) const {
  const auto has_data = [&](const Lane* input) {
    const Queue& queue = tile_.queue(input->queue);
    return queue.head().has_arrived_by(now) && queue.head().wavelet().kind == Wavelet::Kind::data &&
           queue.branches_done == 0;
  };
  return std::ssize(inputs_) == std::popcount(ports_.bits) && inputs_.back() == &lane_ &&
         std::ranges::all_of(inputs_, has_data);
}

void Combination::make(RouterCycle& cycle, const Moment& moment) const {
  const Combine way = *tile_.routes()[number(lane_.color)].combine;
  const Op op = std::array{Op::add, Op::maximum, Op::minimum}[static_cast<int>(way)];
  Bits result = tile_.queue(inputs_.front()->queue).head().wavelet().payload;
  for (const Lane* input : std::span(inputs_.data(), inputs_.size()).subspan(1))
    result = compute(op, Type::f32, result, tile_.queue(input->queue).head().wavelet().payload);
  if (Probe* probe = moment.world->probe)
    probe->combining(moment, {inputs_.data(), inputs_.size()});

  Queue& leader = tile_.queue(lane_.queue);
  leader.behind_head(0).payload() = result;
  leader.branches_done = combined_bit;
  for (const Lane* input : inputs_) {
    if (input != &lane_) release_and_feed(cycle, *input, moment);
  }
  moment.journal->combinations[number(lane_.color)] += std::ssize(inputs_) - 1;
}

}  // namespace weft::fabric
