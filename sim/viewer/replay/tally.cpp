#include "viewer/replay/tally.hpp"

#include <algorithm>
#include <cstring>
#include <map>

namespace weft::replay {
namespace {

bool is_under_way(const PhaseCode& code, const TileState& tile) {
  const auto is_inside = [&](const ThreadState& thread) { return code.holds(thread.pc); };
  if (code.spawns) return tile.ended_pc < 0 && is_inside(tile.threads.front());
  return std::ranges::any_of(tile.threads, is_inside);
}

}  // namespace

std::vector<PhaseCode> phase_code_of(const Kernel& kernel) {
  std::vector<PhaseCode> phases;
  std::map<std::pair<int, int>, std::size_t> latest;  // By phase and by its timer.
  std::int32_t latest_spawn = -1;
  for (std::int32_t pc = 0; pc < std::ssize(kernel.code); ++pc) {
    const Instruction& step = kernel.code[pc];
    const std::pair<int, int> key{step.target, step.a.value};
    if (step.op == Op::spawn) latest_spawn = pc;
    if (step.op == Op::begin_phase) {
      latest[key] = phases.size();
      phases.push_back({step.target, pc, pc});
    } else if (step.op == Op::end_phase && latest.contains(key)) {
      PhaseCode& phase = phases[latest[key]];
      phase.end = pc;
      phase.spawns = latest_spawn > phase.begin;
    }
  }
  return phases;
}

PhaseTally::PhaseTally(const Image& image) : numbers_(fabric::number_phases(image)) {
  for (const Kernel& kernel : image.kernels) code_.push_back(phase_code_of(kernel));
}

void PhaseTally::add(const fabric::Fabric& fabric, Coord pe, const PeState& state, Cycle cycle,
                     std::span<Cycle> sums) const {
  const Kernel* kernel = fabric.image().kernel_at(pe);
  if (kernel == nullptr) return;
  fabric::Tile& tile = *fabric.tile(pe);
  const auto book = [&](int phase, Cycle cycles) {
    const std::int32_t number = numbers_.at(kernel->phases[phase]);
    if (number < std::ssize(sums)) sums[number] += cycles;
  };
  for (int phase = 0; phase < std::ssize(kernel->phases); ++phase)
    book(phase, tile.phases()[phase].total);
  for (const PhaseCode& code : code_[fabric.image().kind_at(pe).kernel]) {
    if (!is_under_way(code, state.tile)) continue;
    Cycle start = 0;
    std::memcpy(&start, tile.memory() + kernel->code[code.begin].a.value, sizeof start);
    book(code.phase, std::max<Cycle>(cycle - start, 0));
  }
}

void PhaseTally::count(const Kernel& kernel, std::span<std::int64_t> counts) const {
  for (const std::string& name : kernel.phases) {
    if (const std::int32_t number = numbers_.at(name); number < std::ssize(counts))
      ++counts[number];
  }
}

Usage usage_so_far(const fabric::Fabric& fabric, Coord pe, const PeState& state, Cycle cycle) {
  return fabric::usage_of(fabric.tile(pe), state.tile, fabric.world().epoch, cycle);
}

}  // namespace weft::replay
