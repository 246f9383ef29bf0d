// A kernel's instructions, with what the core would otherwise work out on every turn.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "fabric/core/block.hpp"
#include "fabric/core/latch.hpp"
#include "fabric/plan/fixed_operation.hpp"
#include "fabric/plan/loop_nest.hpp"
#include "image/kernel.hpp"
#include "image/registers.hpp"
#include "machine/machine_spec.hpp"

namespace weft::fabric {

/// What is known of a vector instruction whose bounds and indices read no variable.
struct FixedVector {
  LoopNest nest;
  std::optional<Block> whole;  ///< If all of it is one block,
  std::int64_t cycles = 0;     ///< and then what it costs.
};

/// Throws a Fault.
using ScalarRoutine = void (*)(const Instruction& instruction, const Frame& frame);

/// For an arithmetic instruction with no channel. See core/scalar.cpp.
ScalarRoutine scalar_routine(const Instruction& instruction);

/// The sockets and FIFOs that an instruction uses, and so may wait for.
struct Channels {
  std::uint8_t source_count = 0;
  std::array<Operand, 3> sources{};  ///< In order.
  Operand destination;
};

/// With each descriptor replaced by the channel that it names now, if it names one that can be used
/// so. Without descriptors, it reads nothing from the frame.
Channels channels_of(const Instruction& instruction, const Frame& frame);

/// Of a course that is one.
inline Operand channel_of(const Course& course, const Kernel& kernel) {
  return course.is_socket()
             ? Operand{Operand::Kind::socket, Type::raw, course.place}
             : Operand{Operand::Kind::fifo, Type::u16, kernel.vector_fifos[course.place].fifo};
}
Channels channels_of(const Latch& latch, const Kernel& kernel);

struct Decoded : Instruction {
  enum class Form : std::uint8_t {
    spend,
    jump,
    jump_if_zero,
    enter_range,
    step_range,
    launch,  ///< A `fork` or a `spawn`.
    join,
    end,
    other,      ///< Any other scalar instruction that never waits.
    routine,    ///< A fast path: scalar arithmetic with no channel.
    registers,  ///< A `read_register` or a `write_register`.
    next_task,
    read_queue,
    operation,       ///< A `run_operation`.
    transfer,        ///< Scalar, with a socket or FIFO.
    described,       ///< Scalar, with descriptors.
    memory_vector,   ///< A vector instruction with no channel.
    channel_vector,  ///< One with a channel.
    // Fast paths for the last: one range of 32-bit values, and one place in memory.
    send_row,     ///< socket = memory
    receive_row,  ///< memory = socket
    add_row,      ///< memory += socket
    relay_row,    ///< socket = socket + memory
  };
  Form form = Form::other;
  bool free = false;        ///< It takes no turn.
  bool configures = false;  ///< It may use a register that configures the router.
  bool has_descriptors = false;
  /// Indexes Journal::runs. With descriptors it has the next two as well: for the values that those
  /// took from a socket, and for those that they sent on one.
  std::uint32_t tally = 0;  ///< Its first place in its tile's block: see tallies.hpp.
  Channels channels;        ///< If it has no descriptors.
  const VectorLoop* loop = nullptr;

  // These are set only with the fast paths on.
  bool may_walk = false;  ///< Where its nest is safe, it may find elements by the walks, unchecked.
  std::uint8_t row_operand = 0;      ///< For the row forms, which of LoopNest::walks is in memory.
  std::optional<Register::Kind> id;  ///< Of a `read_register` of the PE's column or row.
  ScalarRoutine routine = nullptr;
  std::unique_ptr<const FixedVector> fixed;
  /// One element of a vector operation that converts nothing and cannot fault, as a Block wants it.
  std::unique_ptr<const Instruction> element;
  std::unique_ptr<const FixedOperation> fixed_operation;

  /// Whether a thread that stands here needs its channels to be ready.
  bool gated(bool in_elements) const {
    return form == Form::transfer || form == Form::described ||
           (form >= Form::channel_vector && in_elements);
  }
};

struct DecodedKernel {
  const Kernel* kernel = nullptr;
  std::vector<Decoded> instructions;
  // A bit for each task that can start: because it is active, or because of some queue.
  std::uint32_t activated_tasks = 0;
  std::uint32_t queued_tasks = 0;
  bool has_task_bits = false;
  std::uint32_t latch_bytes = 0;  ///< For each thread; 0 without operations.
};

/// `shares_inputs` says that the layout binds sockets that are read to one color. The compiler
/// cannot know that, so every read then counts as contested.
DecodedKernel decode(const Kernel& kernel, const MachineSpec& machine, bool shares_inputs,
                     bool fast_paths);

/// Whether a vector instruction on memory may run many groups in one host loop. One that might
/// fault may not, since it must stop at the cycle of the group that does.
inline bool runs_as_block(const Decoded& instruction, const LoopNest& nest) {
  return instruction.may_walk && nest.safe && !divides_by_zero(instruction.op, instruction.type, 0);
}

inline std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

/// Of a whole row of a vector instruction on memory.
inline std::int64_t row_cycles(const VectorLoop& loop, const LoopNest& nest) {
  return loop.row_cycles + divide_up(nest.extent(0), loop.group) * nest.group_cycles;
}

}  // namespace weft::fabric
