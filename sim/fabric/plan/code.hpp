// A kernel's instructions, with what the core would otherwise work out on every turn.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "fabric/core/block.hpp"
#include "fabric/core/scalar.hpp"
#include "fabric/plan/shape.hpp"
#include "image/kernel.hpp"
#include "machine/machine_spec.hpp"

namespace weft::fabric {

inline bool is_socket(const Operand& operand) { return operand.kind == Operand::Kind::socket; }

/// What is known of a vector instruction whose bounds and indices read no variable.
struct FixedVector {
  Shape shape;
  std::optional<Block> whole;  ///< If all of it is one block,
  std::int64_t cycles = 0;     ///< and then what it costs.
};

struct Decoded : Instruction {
  enum class Form : std::uint8_t {
    arithmetic,  ///< Scalar, with no socket or FIFO.
    jump,
    jump_if_zero,
    step_range,
    fork,
    end,
    other,  ///< Any other scalar instruction that never waits.
    join,
    transfer,  ///< Scalar, with a socket or FIFO.
    block,     ///< A vector instruction on memory alone.
    // The common streams: one range of 32-bit values, and at most one operand in memory.
    send_row,        ///< socket = memory
    receive_row,     ///< memory = socket
    accumulate_row,  ///< memory += socket
    relay_row,       ///< socket = socket + memory
    stream,          ///< Any other vector instruction with a socket or FIFO.
  };
  Form form = Form::other;
  bool free = false;  ///< It takes no turn.
  std::uint8_t source_count = 0;
  std::uint8_t row_operand = 0;      ///< For the row forms, which of Shape::walks is in memory.
  std::array<Operand, 3> sources{};  ///< The sockets and FIFOs that it reads, in order.
  ScalarRoutine routine = nullptr;
  const VectorLoop* loop = nullptr;
  std::unique_ptr<const FixedVector> fixed;

  /// Whether a thread that stands here needs its queues to be ready.
  bool gated(bool in_elements) const {
    return form == Form::transfer || (form > Form::block && in_elements);
  }
};

struct DecodedKernel {
  const Kernel* kernel = nullptr;
  std::vector<Decoded> instructions;
};

/// `shares_inputs` says that the layout binds sockets that are read to one color. The compiler
/// cannot know that, so every read then counts as contested.
DecodedKernel decode(const Kernel& kernel, const MachineSpec& machine, bool shares_inputs);

/// Whether a vector instruction on memory may run many groups in one host loop. One that might
/// fault may not, since it must stop at the cycle of the group that does.
inline bool runs_in_bulk(const Instruction& instruction, const Shape& shape) {
  return shape.safe && !divides_by_zero(instruction.op, instruction.type, 0);
}

inline std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

/// Of a whole row of a vector instruction on memory.
inline std::int64_t row_cycles(const VectorLoop& loop, const Shape& shape) {
  return loop.row_cycles + divide_up(shape.extent(0), loop.group) * shape.group_cycles;
}

}  // namespace weft::fabric
