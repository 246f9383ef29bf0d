// The few costs that every model is made of, worked out from the machine's keys.
#pragma once

#include <algorithm>
#include <cmath>

#include "commands/collective/collective.hpp"

namespace weft::commands {

class CollectiveCosts {
 public:
  explicit CollectiveCosts(const MachineSpec& spec)
      : machine(spec),
        hop(spec.fabric.hop_cycles),
        relay(2 * spec.ramp.latency + 1),
        operation(spec.scalar.operation),
        flip(spec.scalar.transfer + spec.compiler.transfer_set_up),
        control(flip + operation) {}

  /// Before the first element of a vector instruction that has so many operands.
  Cycle start(int operands) const {
    return machine.vector.start + Cycle{operands} * machine.compiler.descriptor_load;
  }
  /// The same if its bounds are not constant.
  Cycle varying_start(int operands) const { return start(operands) + operation; }

  /// The turns of a pipeline in which it copies so many values to or from a socket, if nothing
  /// holds it up; or combines them with its own.
  Cycle copy_turns(std::int64_t values) const { return at_rate(values, group(move_rate())); }
  Cycle combine_turns(std::int64_t values) const { return at_rate(values, group(add_rate())); }

  /// The cycles in which so many values stream from core to core, into the input queue of that
  /// number, to be copied or to be combined.
  Cycle copying(std::int64_t values, int queue = 0) const {
    return at_rate(values, std::min(group(move_rate()), fabric_rate(queue)));
  }
  Cycle combining(std::int64_t values, int queue = 0) const {
    return at_rate(values, std::min(group(add_rate()), fabric_rate(queue)));
  }

  /// The longest stream that a router's buffer holds whole.
  Cycle buffered_cycles() const { return combining(machine.fabric.buffer_wavelets()); }

  /// Whether a core keeps up with one stream that it sends and one that it combines.
  bool is_duplex() const { return group(add_rate()) >= 2 * fabric_rate(0); }

  /// The longest chunks that should all set out together round a ring. No core receives until it
  /// has sent, so a chunk must fit in the four buffers between two cores. A ring that is nearly
  /// full crawls, so each buffer keeps a slot free. The rings have a core's first two queues.
  int buffered_chunk() const {
    constexpr int on_any_machine = 6;
    const int kept_free = 4 * machine.fabric.link_width;
    const auto shallower = [](const auto& depths) {
      return std::min(depths.front(), depths[std::min<std::size_t>(1, depths.size() - 1)]);
    };
    const int room = machine.queue_wavelets(shallower(machine.core.output_queues), true) +
                     machine.fabric.buffer_wavelets() +
                     machine.queue_wavelets(shallower(machine.core.input_queues), false);
    return std::max(room - kept_free, on_any_machine);
  }

  // The params of these names in rings.w and in_router.w, which explain them.
  static constexpr int step_cycles = 24;
  static constexpr int long_chunk = 88;
  static constexpr int buffered_length = 4;

  const MachineSpec& machine;
  const Cycle hop;        ///< From one router to the next.
  const Cycle relay;      ///< Up a ramp, down another, and one turn of the pipeline.
  const Cycle operation;  ///< One scalar instruction.
  const Cycle flip;       ///< To send a flip,
  const Cycle control;    ///< or a control wavelet, which is a constant.

 private:
  int move_rate() const { return machine.vector.move_rate; }
  int add_rate() const { return machine.vector.add_rate; }

  double group(int rate) const {
    return std::min({rate, machine.vector.transfer_rate,
                     std::ranges::min(machine.core.input_queues),
                     std::ranges::min(machine.core.output_queues)});
  }

  /// A wavelet holds a slot from when it is sent until a cycle after it is taken.
  double fabric_rate(int queue) const {
    const auto& inputs = machine.core.input_queues;
    const int depth = std::min(inputs[std::min<std::size_t>(queue, inputs.size() - 1)],
                               machine.core.output_queues.front());
    return std::min({1.0 * machine.fabric.link_width, 1.0 * machine.ramp.width,
                     machine.fabric.buffer_wavelets() / (machine.fabric.hop_cycles + 1.0),
                     machine.queue_wavelets(depth, false) / (machine.ramp.latency + 1.0)});
  }

  static Cycle at_rate(std::int64_t values, double rate) {
    constexpr double rounding = 1e-9;
    return static_cast<Cycle>(std::ceil(static_cast<double>(values) / rate - rounding));
  }
};

}  // namespace weft::commands
