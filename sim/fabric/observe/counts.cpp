#include "fabric/observe/counts.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "base/distinct.hpp"
#include "fabric/core/gates.hpp"
#include "fabric/observe/inspect.hpp"
#include "fabric/plan/tallies.hpp"

namespace weft::fabric {
namespace {

int flops_of(Op op, Type type) {
  using enum Op;
  constexpr std::array single{square_root, sine,    cosine,   exponential, logarithm,
                              logarithm2,  add,     subtract, multiply,    divide,
                              remainder,   minimum, maximum};
  if (!is_float(type)) return 0;
  return is_multiply_add(op) ? 2 : static_cast<int>(std::ranges::count(single, op));
}

/// `runs` starts at the instruction's own tallies.
EventCounts events_of(const Kernel& kernel, const Instruction& instruction,
                      std::span<const std::int64_t> runs) {
  if (instruction.op == Op::run_operation) {
    const VectorOperation& operation = kernel.operations[instruction.target];
    const auto tally = [&](OperationTally which) { return runs[static_cast<int>(which)]; };
    return {.flops = flops_of(operation.op, operation.type) * tally(OperationTally::elements),
            .memory_reads = tally(OperationTally::reads),
            .memory_writes = tally(OperationTally::writes),
            .ramp_wavelets = tally(OperationTally::wavelets)};
  }
  EventCounts counts{.flops = flops_of(instruction.op, instruction.type) * runs[0]};
  const auto add = [&](const Operand& operand, bool is_register, std::int64_t& in_memory) {
    if (is_socket(operand)) {
      counts.ramp_wavelets += runs[0];
    } else if (operand.kind == Operand::Kind::direct
                   ? operand.value >= 0
                   : operand.kind > Operand::Kind::direct && !is_register) {
      in_memory += runs[0];
    }
  };
  add(instruction.destination, instruction.op == Op::write_register, counts.memory_writes);
  for (const Operand& source : instruction.sources())
    add(source, instruction.op == Op::read_register, counts.memory_reads);
  if (instruction.op == Op::next_task) counts.ramp_wavelets += runs[0];
  if (instruction.is_described()) {
    counts.memory_reads = std::max<std::int64_t>(counts.memory_reads - runs[1], 0);
    counts.memory_writes = std::max<std::int64_t>(counts.memory_writes - runs[2], 0);
    counts.ramp_wavelets += runs[1] + runs[2];
  }
  return counts;
}

/// Indexes Kernel::phases, from the outermost in.
using OpenPhases = std::vector<int>;

/// Those of each instruction that can be reached. Phases nest, so it does not matter how it is
/// reached, unless it is in a function that is not expanded in place. That has those of one caller.
std::vector<std::optional<OpenPhases>> open_phases(const Kernel& kernel) {
  std::vector<std::optional<OpenPhases>> open(kernel.code.size());
  std::vector<std::int32_t> unvisited;
  const auto reach = [&](std::int32_t pc, const OpenPhases& phases) {
    if (open[pc]) return;
    open[pc] = phases;
    unvisited.push_back(pc);
  };
  reach(0, {});
  for (const std::int32_t entry : kernel.thread_entries) reach(entry, {});
  while (!unvisited.empty()) {
    const std::int32_t pc = unvisited.back();
    unvisited.pop_back();
    const Instruction& instruction = kernel.code[pc];
    OpenPhases phases = *open[pc];
    if (instruction.op == Op::begin_phase) phases.push_back(instruction.target);
    if (instruction.op == Op::end_phase && !phases.empty()) phases.pop_back();
    for (const std::int32_t target : targets_of(kernel, instruction)) reach(target, phases);
    if (falls_through(instruction.op)) reach(pc + 1, phases);
  }
  return open;
}

class EventCounter {
 public:
  EventCounter(const Image& image, const Journal& journal) : image_(image), journal_(journal) {
    for (const TileKind& kind : image.kinds) {
      for (const Route& route : kind.routes) {
        if (std::ranges::any_of(route.positions, &Rule::swap))
          swapped_ |= color_bit(route.color) | color_bit(partner(route.color));
      }
    }
  }

  RunCounts count() && {
    counts_.phases.resize(numbers_.size());
    std::span<const std::int64_t> runs = journal_.runs;
    const Tallies tallies(image_);
    for (const TileKind* kind : tallies.blocks) count_block(*kind, runs);
    for (int color = 0; color < max_colors; ++color) count_routers(static_cast<Color>(color));
    return std::move(counts_);
  }

 private:
  /// What was sent on one family of colors.
  struct Sent {
    double all = 0;
    std::vector<double> in_phases;
  };

  /// A wavelet that a swap may give either color of a couple is counted under the even one.
  Color family_of(Color color) const {
    return has_color(swapped_, color) ? std::min(color, partner(color)) : color;
  }

  /// Takes the block's tallies off the front of `runs`.
  void count_block(const TileKind& kind, std::span<const std::int64_t>& runs) {
    const Kernel& kernel = image_.kernels[kind.kernel];
    const std::vector<std::optional<OpenPhases>> open = open_phases(kernel);
    std::vector<std::size_t> phases;
    for (std::size_t pc = 0; const Instruction& instruction : kernel.code) {
      phases.clear();
      for (const int phase : open[pc++].value_or(OpenPhases{}))
        phases.push_back(numbers_.at(kernel.phases[phase]));
      sort_distinct(phases);
      const EventCounts events = events_of(kernel, instruction, runs);
      counts_.all += events;
      for (const std::size_t phase : phases) counts_.phases[phase] += events;

      const Operand& to = instruction.destination;
      if (is_socket(to)) note_sends(kind.socket_colors[to.value], runs[0], phases);
      for (const DescriptorShape& shape : kernel.shapes) {
        if (to.kind == Operand::Kind::descriptor && is_socket(shape.channel) &&
            kernel.sockets[shape.channel.value].output)
          note_sends(kind.socket_colors[shape.channel.value], runs[2], phases);
      }
      runs = runs.subspan(tallies_of(instruction));
    }
  }

  void note_sends(Color color, std::int64_t sends, std::span<const std::size_t> phases) {
    if (sends == 0) return;
    Sent& sent = sent_[number(family_of(color))];
    sent.all += static_cast<double>(sends);
    sent.in_phases.resize(numbers_.size());
    for (const std::size_t phase : phases) sent.in_phases[phase] += static_cast<double>(sends);
  }

  void count_routers(Color color) {
    const EventCounts events{.flops = journal_.combinations[number(color)],
                             .link_wavelets = journal_.hops[number(color)]};
    counts_.all += events;
    const Sent& sent = sent_[number(family_of(color))];
    for (std::size_t phase = 0; phase < sent.in_phases.size(); ++phase) {
      const auto share = [&](std::int64_t count) {
        return std::llround(sent.in_phases[phase] / sent.all * static_cast<double>(count));
      };
      counts_.phases[phase] +=
          {.flops = share(events.flops), .link_wavelets = share(events.link_wavelets)};
    }
  }

  const Image& image_;
  const Journal& journal_;
  PhaseNumbers numbers_ = number_phases(image_);
  ColorSet swapped_ = 0;
  std::array<Sent, max_colors> sent_;
  RunCounts counts_;
};

}  // namespace

EventCounts& EventCounts::operator+=(const EventCounts& more) {
  flops += more.flops;
  memory_reads += more.memory_reads;
  memory_writes += more.memory_writes;
  ramp_wavelets += more.ramp_wavelets;
  link_wavelets += more.link_wavelets;
  return *this;
}

RunCounts count_events(const Image& image, const Journal& journal) {
  return EventCounter(image, journal).count();
}

}  // namespace weft::fabric
