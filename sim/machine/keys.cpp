#include "machine/keys.hpp"

#include <fmt/core.h>

#include "base/ids.hpp"

namespace weft {
namespace {

constexpr int max_side = 4096;
constexpr int max_cost = 1000;  // Cycles.
constexpr int max_depth = 64;   // Wavelets held in one queue, buffer, link or ramp.
constexpr int least_host_latency = 2 * max_depth;  // The engine relies on it: see its Conductor.
constexpr int max_rate = 64;
constexpr int max_link_width = 16;
constexpr int max_energy = 1'000'000'000;
constexpr int max_address = 0xffff;
constexpr int all_colors = 0x7fff'ffff;

}  // namespace

std::vector<MachineKey> keys_of(MachineSpec& machine) {
  auto& [name, fabric, ramp, core, registers, scalar, vector, compiler, host, energy, facts,
         usual] = machine;
  return {
      {"fabric.width", &fabric.width, 1, max_side},
      {"fabric.height", &fabric.height, 1, max_side},
      {"fabric.colors", &fabric.colors, 1, max_colors},
      {"fabric.hop_cycles", &fabric.hop_cycles, 1, max_depth},
      {"fabric.buffer", &fabric.buffer, 1, max_depth},
      {"fabric.switch_positions", &fabric.switch_positions, 1, 4},
      {"fabric.switch_colors", &fabric.switch_colors, 0, all_colors, all_colors},
      {"fabric.route_inputs", &fabric.route_inputs, 1, 5, 5},
      {"fabric.packet_banks", &fabric.packet_banks, 0, 4, 3},
      {"fabric.link_width", &fabric.link_width, 1, max_link_width, 1},
      {"fabric.adder", &fabric.adder, 0, 1, 0},
      {"fabric.wrap_x", &fabric.wrap_x, 0, 1, 0},
      {"fabric.wrap_y", &fabric.wrap_y, 0, 1, 0},
      {"ramp.latency", &ramp.latency, 1, max_depth},
      {"ramp.buffer", &ramp.buffer, 1, max_depth, 2},
      {"ramp.width", &ramp.width, 1, max_rate},
      {"ramp.round_trip", &ramp.round_trip, 0, max_depth, 0},
      {"core.clock_mhz", &core.clock_mhz, 1, 100'000},
      {"core.memory_words", &core.memory_words, 1, 64'000},
      {"core.banks", &core.banks, 1, 64},
      {"core.instruction_words", &core.instruction_words, 0, 16},
      {"core.registers", &core.registers, 1, 1024, 16},
      {"core.extended_descriptors", &core.extended_descriptors, 0, 1024, 8},
      {"core.microthreads", &core.microthreads, 0, 24},
      {"core.filters", &core.filters, 0, max_colors, 6},
      {"core.input_queues", &core.input_queues, 1, max_depth},
      {"core.output_queues", &core.output_queues, 1, max_depth},
      {"registers.row_id", &registers.row_id, 1, max_address},
      {"registers.column_id", &registers.column_id, 1, max_address},
      {"registers.counter", &registers.counter, 1, max_address - 2},
      {"registers.counter_control", &registers.counter_control, 1, max_address},
      {"registers.routes", &registers.routes, 1, max_address, 0x7c00},
      {"registers.switches", &registers.switches, 1, max_address, 0x7c80},
      {"registers.input_queues", &registers.input_queues, 1, max_address, 0x7bc0},
      {"registers.output_queues", &registers.output_queues, 1, max_address, 0x7b80},
      {"registers.scratch", &registers.scratch, 1, max_address, 0x7f00},
      {"registers.rounding", &registers.rounding, 1, max_address, 0x7e0c},
      {"registers.route_fields", &registers.route_fields, 1, max_address, 0x7800},
      {"scalar.operation", &scalar.operation, 1, max_cost},
      {"scalar.divide", &scalar.divide, 1, max_cost},
      {"scalar.function", &scalar.function, 1, max_cost, 40},
      {"scalar.branch", &scalar.branch, 1, max_cost},
      {"scalar.jump", &scalar.jump, 1, max_cost},
      {"scalar.loop", &scalar.loop, 1, max_cost},
      {"scalar.call", &scalar.call, 0, max_cost},
      {"scalar.transfer", &scalar.transfer, 1, max_cost},
      {"scalar.repoint", &scalar.repoint, 1, max_cost, 9},
      {"scalar.reload", &scalar.reload, 1, max_cost, 4},
      {"scalar.launch", &scalar.launch, 1, max_cost},
      {"scalar.resume", &scalar.resume, 0, max_cost, 0},
      {"scalar.join", &scalar.join, 1, max_cost},
      {"vector.start", &vector.start, 0, max_cost},
      {"vector.dot_row", &vector.dot_row, 1, max_cost},
      {"vector.drain", &vector.drain, 1, max_cost, 2},
      {"vector.group", &vector.group, 1, max_rate},
      {"vector.short_row_groups", &vector.short_row_groups, 0, max_address, 2},
      {"vector.move_rate", &vector.move_rate, 1, max_rate},
      {"vector.scale_rate", &vector.scale_rate, 1, max_rate},
      {"vector.add_rate", &vector.add_rate, 1, max_rate},
      {"vector.multiply_rate", &vector.multiply_rate, 1, max_rate},
      {"vector.transfer_rate", &vector.transfer_rate, 1, max_rate},
      {"vector.bank_clash", &vector.bank_clash, 1, max_rate},
      {"vector.groups_all", &vector.groups_all, 0, 1, 1},
      {"compiler.falls_through", &compiler.falls_through, 0, 1, 1},
      {"compiler.indexes_by_loads", &compiler.indexes_by_loads, 0, 1, 0},
      {"compiler.transfer_set_up", &compiler.transfer_set_up, 0, max_cost, 0},
      {"compiler.descriptor_load", &compiler.descriptor_load, 0, max_cost, 0},
      {"host.latency", &host.latency, least_host_latency, 1'000'000, 200},
      {"host.word_cycles", &host.word_cycles, 0, max_cost, 1},
      {"host.patience", &host.patience, least_host_latency, 2'000'000'000, 1'000'000},
      {"energy.flop_fj", &energy.flop_fj, 0, max_energy, 1000},
      {"energy.memory_read_fj", &energy.memory_read_fj, 0, max_energy, 2000},
      {"energy.memory_write_fj", &energy.memory_write_fj, 0, max_energy, 2500},
      {"energy.ramp_wavelet_fj", &energy.ramp_wavelet_fj, 0, max_energy, 1500},
      {"energy.link_wavelet_fj", &energy.link_wavelet_fj, 0, max_energy, 5000},
      {"energy.static_uw", &energy.static_uw, 0, max_energy, 5000},
  };
}

MachineFact MachineKey::assign(const Setting& setting) const {
  const auto& numbers = setting.numbers;
  if (numbers.empty() || numbers.size() > max_queues) {
    fail(Code{"machine-range"}, setting.span, "`{}` must list from 1 to {} queues, not {}", name,
         max_queues, numbers.size());
  }
  std::string shown;
  for (const std::int64_t number : numbers) {
    if (number < min || number > max) {
      fail(Code{"machine-range"}, setting.span, "{}`{}` must be from {} to {}, not {}",
           takes_list() ? "each of " : "", name, min, max, number);
    }
    if (!shown.empty()) shown += ' ';
    const bool is_bits = name.starts_with("registers.") || name == "fabric.switch_colors";
    shown += is_bits ? fmt::format("{:#x}", number) : std::to_string(number);
  }
  if (takes_list()) {
    std::get<std::vector<int>*>(field)->assign(numbers.begin(), numbers.end());
  } else {
    *std::get<int*>(field) = static_cast<int>(numbers.front());
  }
  return {std::string(name), shown, setting.basis, setting.note};
}

}  // namespace weft
