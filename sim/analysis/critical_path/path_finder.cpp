#include "analysis/critical_path/path_finder.hpp"

#include <algorithm>

#include "analysis/wording.hpp"

namespace weft::analysis {
namespace {

std::uint8_t actions_of(const Kernel& kernel, const Turn& turn) {
  const Instruction& instruction = kernel.code[turn.pc];
  const Op op = instruction.op == Op::run_operation ? kernel.operations[instruction.target].op
                                                    : instruction.op;
  const bool received = std::ranges::any_of(turn.received, &Turn::Transfer::wavelets);
  const bool computed = is_arithmetic(op) && op != Op::move;
  return (received ? receives : 0) | (computed ? computes : 0) |
         (turn.sent.wavelets > 0 ? sends : 0);
}

/// Hops in one direction are one segment, which starts at the first of their links.
void add_places(const Image& image, const Segment& segment, Cycle cycles, CriticalPath& path) {
  if (segment.kind == StepKind::code) path.by_place[{segment.pe, Port::core}] += cycles;
  if (segment.kind != StepKind::hop) return;
  for (Coord pe = segment.pe; cycles > 0; cycles -= path.hop_cycles) {
    path.by_place[{pe, segment.port}] += std::min<Cycle>(cycles, path.hop_cycles);
    pe = image.beyond(pe, segment.port);
  }
}

/// Lines of one file that a PE runs in a row make one step. What lies past the end is cut off.
void add_steps(const Image& image, const std::vector<Segment>& segments, Cycle end,
               CriticalPath& path) {
  std::vector<PathStep> steps;
  for (const Segment& segment : segments) {
    const Cycle cycles = segment.cycles - std::max<Cycle>(segment.end - end, 0);
    if (cycles <= 0) break;
    add_places(image, segment, cycles, path);
    const bool is_code = segment.kind == StepKind::code;
    if (is_code) path.by_line[segment.line] += cycles;
    if (!is_code || steps.empty() || steps.back().key.kind != StepKind::code ||
        path.lines[steps.back().key.first_line].file != path.lines[segment.line].file) {
      steps.push_back(
          {{segment.kind, segment.port, segment.color, 0, segment.line, segment.line}, segment.pe});
    }
    StepKey& key = steps.back().key;
    key.actions |= segment.actions;
    if (path.lines[key.first_line].is_between_tasks())
      key.first_line = key.last_line = segment.line;
    if (!path.lines[segment.line].is_between_tasks()) {
      key.first_line = std::min(key.first_line, segment.line);
      key.last_line = std::max(key.last_line, segment.line);
    }
    steps.back().cycles += cycles;
  }
  path.steps = fold(std::move(steps));
}

}  // namespace

void PathFinder::begin(std::span<const BufferSite> buffers) {
  sites_ = buffers;
  state_ = {.slots = ShadowSlots<Chain>(buffers),
            .tiles = {image_.kind_of.width, image_.kind_of.height},
            .buffers = std::vector<BufferChains>(buffers.size())};
  for (std::size_t i = 0; i < buffers.size(); ++i) state_.buffers[i].color = buffers[i].color;
  next_collection_ = 0;
  path_ = {.computed = true,
           .most_steps = most_segments_,
           .by_line = std::vector<Cycle>(lines_.all().size()),
           .lines = lines_.all(),
           .color_names = color_labels(image_),
           .hop_cycles = image_.machine.fabric.hop_cycles,
           .by_compass = image_.by_compass};
}

/// A wait of so many cycles that ends at `cycle`, if the event was that long before.
Chain PathFinder::wait_after(Chain event, Cycle cycle, StepKind kind, BufferId buffer, Port port,
                             Cycle cycles) {
  if (state_.chains.end(event) != cycle - cycles) return Chain::none;
  return state_.chains.extend(event, {.pe = sites_[buffer].pe,
                                      .cycles = cycles,
                                      .end = cycle,
                                      .kind = kind,
                                      .port = port,
                                      .color = state_.buffers[buffer].color});
}

Chain PathFinder::used_before(const Uses& uses, Cycle cycle) const {
  return state_.chains.end(uses[0]) < cycle ? uses[0] : uses[1];
}

void PathFinder::note_use(Uses& uses, Chain cause) const {
  if (state_.chains.end(uses[0]) < state_.chains.end(cause)) uses = {cause, uses[0]};
}

std::pair<Coord, int> PathFinder::switch_of(BufferId buffer) const {
  return {sites_[buffer].pe, number(sites_[buffer].color) / 2};
}

void PathFinder::reach(Furthest& furthest, const Furthest& other) {
  if (other.end > furthest.end || (other.end == furthest.end && other.pe < furthest.pe)) {
    furthest = other;
  }
}

void PathFinder::send(BufferId to, Chain cause, const Segment& flight, int wavelets) {
  const Chain arrival = state_.chains.extend(cause, flight);
  for (int i = 0; i < wavelets; ++i) state_.slots.push(to, arrival);
  reach(state_.flight, {arrival, flight.end, flight.pe});
}

/// A FIFO, a join and a launch all wait for a turn of the same core, so they need no case here.
Chain PathFinder::cause_of(const Turn& turn) {
  const Chain pipeline = state_.tiles[turn.pe].pipeline;
  if (state_.chains.end(pipeline) == turn.start) return pipeline;
  for (const auto& [buffer, wavelets, needed] : turn.received) {
    if (wavelets == 0) continue;
    const Chain arrival = state_.slots.head(buffer, needed - 1);
    if (state_.chains.end(arrival) == turn.start) return arrival;
  }
  if (state_.chains.end(state_.host) == turn.start) return state_.host;
  const BufferId output = turn.sent.buffer;
  if (output == no_buffer) return Chain::none;
  // One that sends nothing may have waited for the queue to run empty.
  const Chain freed =
      turn.sent.wavelets > 0 ? state_.slots.tail(output) : state_.buffers[output].released;
  if (freed == Chain::none) return Chain::none;
  // The room of a shallow queue may show late. See MachineSpec::output_lag.
  const Cycle waited = turn.start - state_.chains.end(freed);
  const bool may_lag = image_.machine.output_lag(1) > 0 && waited > 1;
  return wait_after(freed, turn.start, StepKind::room, output, Port::core, may_lag ? waited : 1);
}

void PathFinder::on_turn(const Turn& turn) {
  if (!has_room()) return;
  const Chain cause = cause_of(turn);
  const Chain done =
      state_.chains.extend(cause, {.pe = turn.pe,
                                   .cycles = turn.end - turn.start,
                                   .end = turn.end,
                                   .line = lines_.at(turn.pe, turn.pc),
                                   .actions = actions_of(*image_.kernel_at(turn.pe), turn)});
  state_.tiles[turn.pe].pipeline = done;
  reach(state_.turn, {done, turn.end, turn.pe});
  if (turn.configures) {
    state_.tiles[turn.pe].rewritten =
        state_.chains.extend(cause, {.pe = turn.pe,
                                     .cycles = 1,
                                     .end = turn.start + 1,
                                     .line = lines_.at(turn.pe, turn.pc),
                                     .kind = StepKind::rewrite});
  }
  for (const Turn::Transfer& read : turn.received) {
    for (int i = 0; i < read.wavelets; ++i) state_.slots.pop(read.buffer, cause);
  }
  if (turn.sent.wavelets == 0) return;
  const Cycle latency = image_.machine.ramp.latency;
  send(turn.sent.buffer, done,
       {.pe = turn.pe, .cycles = latency, .end = turn.end + latency, .kind = StepKind::ramp},
       turn.sent.wavelets);
}

/// None if the wavelet lacked nothing in the cycle before, unless it was an output.
Chain PathFinder::cause_of_move(BufferId from, BufferId to, Cycle cycle) {
  const Chain arrival = state_.slots.head(from);
  if (state_.chains.end(arrival) == cycle) return arrival;
  // On a wide link it may go in the same cycle as the wavelet before it.
  const Chain released = state_.buffers[from].released;
  if (state_.chains.end(released) == cycle) return released;
  Chain cause = wait_after(released, cycle, StepKind::queue, from);
  if (cause == Chain::none && to != no_buffer) {
    cause = wait_after(state_.slots.tail(to), cycle, StepKind::room, to);
  }
  if (cause != Chain::none) return cause;
  const Chain rewritten = state_.tiles[sites_[from].pe].rewritten;
  if (state_.chains.end(rewritten) == cycle) return rewritten;
  const auto turns = state_.switches.find(switch_of(from));
  if (turns == state_.switches.end()) return Chain::none;
  return wait_after(used_before(turns->second, cycle), cycle, StepKind::turning, from);
}

/// A ramp that is wide enough takes the next packet in the very cycle in which the last one ends.
Chain PathFinder::wait_for_packet(const Copy& copy) {
  const auto use = state_.packets.find({copy.pe, copy.color, copy.port});
  if (use == state_.packets.end()) return Chain::none;
  if (state_.chains.end(use->second) == copy.cycle) return use->second;
  return wait_after(use->second, copy.cycle, StepKind::packet, copy.from, copy.port);
}

Chain PathFinder::wait_for_port(const Copy& copy) {
  const TileChains& tile = state_.tiles[copy.pe];
  const auto wait_for = [&](const Uses& uses, Port port) {
    return wait_after(used_before(uses, copy.cycle), copy.cycle, StepKind::port, copy.from, port);
  };
  const Chain cause = wait_for(tile.ports[number(copy.port)], copy.port);
  return cause != Chain::none ? cause : wait_for(tile.ramp, Port::core);
}

Chain PathFinder::cause_of(const Copy& copy) {
  // The core hears of a teardown as soon as the wavelet's last copy has gone.
  const Chain last_copy = state_.buffers[copy.from].copied;
  if (is_notice(copy) && state_.chains.end(last_copy) == copy.cycle) return last_copy;
  Chain cause = cause_of_move(copy.from, copy.to, copy.cycle);
  if (cause == Chain::none) cause = wait_for_packet(copy);
  return cause != Chain::none ? cause : wait_for_port(copy);
}

bool PathFinder::is_notice(const Copy& copy) const {
  return copy.to != no_buffer && sites_[copy.to].kind == BufferState::Kind::notices;
}

void PathFinder::note_uses(const Copy& copy, Chain cause) {
  TileChains& tile = state_.tiles[copy.pe];
  if (!copy.filtered && !is_notice(copy)) note_use(tile.ports[number(copy.port)], cause);
  if (sites_[copy.from].kind == BufferState::Kind::output) note_use(tile.ramp, cause);
  if (has_color(image_.kind_at(copy.pe).packet_colors, copy.color))
    state_.packets[{copy.pe, copy.color, copy.port}] = cause;
  state_.buffers[copy.from].copied = cause;
}

void PathFinder::on_copy(const Copy& copy) {
  if (!has_room()) return;
  if (copy.to != no_buffer) state_.buffers[copy.to].color = copy.color;
  const Chain cause = cause_of(copy);
  note_uses(copy, cause);
  reach(state_.move, {cause, copy.cycle + 1, copy.pe});
  if (copy.cable >= 0) state_.cables.push(copy.cable, cause);
  if (copy.to == no_buffer) return;

  const bool to_core = copy.port == Port::core;
  const Cycle latency = to_core ? image_.machine.ramp.latency : image_.machine.fabric.hop_cycles;
  Segment flight{.pe = copy.pe,
                 .cycles = latency,
                 .end = copy.cycle + latency,
                 .kind = to_core ? StepKind::ramp : StepKind::hop,
                 .port = copy.port};
  if (is_notice(copy)) {
    flight.kind = StepKind::notice;
    flight.color = copy.color;
  }
  send(copy.to, cause, flight);
}

/// It waited for whichever of its wavelets was ready last.
void PathFinder::on_merger(const Merger& merger) {
  if (!has_room()) return;
  Chain cause = Chain::none;
  for (const BufferId buffer : merger.buffers) {
    if (cause == Chain::none) cause = cause_of_move(buffer, no_buffer, merger.cycle);
  }
  for (const BufferId buffer : merger.buffers) state_.buffers[buffer].copied = cause;
  state_.slots.replace_head(merger.buffers.back(), cause);
}

void PathFinder::on_release(const Release& release) {
  if (!has_room()) return;
  BufferChains& buffer = state_.buffers[release.buffer];
  const bool was_copied = state_.chains.end(buffer.copied) == release.cycle;
  const Chain cause =
      was_copied ? buffer.copied : cause_of_move(release.buffer, no_buffer, release.cycle);
  buffer.released = cause;
  state_.slots.pop(release.buffer, cause);
  if (release.turned_switch) note_use(state_.switches[switch_of(release.buffer)], cause);
  reach(state_.move, {cause, release.cycle + 1, sites_[release.buffer].pe});
}

/// The host sends a word as soon as there is a slot for it.
void PathFinder::on_feed(const Feed& feed) {
  if (!has_room()) return;
  if (feed.cable >= 0) return land(feed);
  const Chain freed = state_.slots.tail(feed.buffer);
  const bool waited = state_.chains.end(freed) >= state_.chains.end(state_.host);
  const Chain cause = waited ? freed : state_.host;
  send(feed.buffer, cause,
       {.pe = sites_[feed.buffer].pe,
        .cycles = feed.arrival - state_.chains.end(cause),
        .end = feed.arrival,
        .kind = StepKind::stream,
        .color = sites_[feed.buffer].color});
}

void PathFinder::on_host_gap(const HostGap& gap) {
  if (!has_room()) return;
  const Chain cause = gap.from == 0 ? Chain::origin : chain_to(gap.from);
  state_.host = state_.chains.extend(
      cause, {.cycles = gap.until - gap.from, .end = gap.until, .kind = StepKind::host});
}

/// A wavelet that has crossed a cable waits at its far end for a slot.
void PathFinder::land(const Feed& feed) {
  const Chain left = state_.cables.pop(feed.cable);
  const Chain freed = state_.slots.tail(feed.buffer);
  const bool waited = state_.chains.end(freed) == feed.arrival - 1;
  const Chain cause = waited ? freed : left;
  send(feed.buffer, cause,
       {.pe = sites_[feed.buffer].pe,
        .cycles = feed.arrival - state_.chains.end(cause),
        .end = feed.arrival,
        .kind = waited ? StepKind::room : StepKind::cable,
        .color = sites_[feed.buffer].color});
}

void PathFinder::for_each_chain(const Chains::Visit& visit) {
  const auto visit_all = [&](std::span<Chain> chains) {
    for (Chain& chain : chains) visit(chain);
  };
  visit_all(state_.slots.all());
  for (TileChains& tile : state_.tiles.cells) {
    visit(tile.pipeline);
    visit(tile.rewritten);
    visit_all(tile.ramp);
    for (Uses& uses : tile.ports) visit_all(uses);
  }
  for (BufferChains& buffer : state_.buffers) {
    visit(buffer.copied);
    visit(buffer.released);
  }
  for (auto& [output, use] : state_.packets) visit(use);
  state_.cables.for_each(visit);
  visit(state_.host);
  for (auto& [where, uses] : state_.switches) visit_all(uses);
  for (Furthest* furthest : {&state_.turn, &state_.move, &state_.flight}) visit(furthest->chain);
}

/// Collects when that is worth its time, and gives up for good if too much is left.
bool PathFinder::has_room() {
  if (path_.computed && state_.chains.size() >= next_collection_) {
    state_.chains.collect([this](const Chains::Visit& visit) { for_each_chain(visit); });
    const std::size_t left = state_.chains.size();
    next_collection_ = left + std::min(left + 2 * state_.slots.all().size(), most_segments_ / 2);
    path_.computed = left <= most_segments_;
    if (!path_.computed) state_ = {};
  }
  return path_.computed;
}

/// Only in a run that was cut short can a wavelet on its way be all that reaches the end.
Chain PathFinder::chain_to(Cycle cycles) {
  if (state_.turn.end >= cycles) return state_.turn.chain;
  const Furthest& move = state_.move;
  if (move.end < cycles)
    return state_.chains.end(state_.host) >= std::max<Cycle>(cycles, 1) ? state_.host
                                                                        : state_.flight.chain;
  return state_.chains.extend(
      move.chain, {.pe = move.pe, .cycles = 1, .end = move.end, .kind = StepKind::last_move});
}

void PathFinder::end(Cycle cycles) {
  if (!path_.computed) return;
  const std::vector<Segment> segments = state_.chains.segments(chain_to(cycles));
  state_ = {};
  add_steps(image_, segments, cycles, path_);
}

}  // namespace weft::analysis
