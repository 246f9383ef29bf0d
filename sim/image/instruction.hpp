// The instruction set of a PE.
//
// Instructions have three sources and a destination, and each operand names its own place. A PE's
// storage is one run of words: memory lies at addresses from 0 up, and the compiler's registers
// (locals, temporaries, FIFO counters) at negative ones. No function recurses, so every thread
// has registers of its own at fixed addresses. 32-bit values lie at even addresses.
//
// verifier.cpp checks the rules that are stated here.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "image/types.hpp"

namespace weft {

/// A place to read or write. Reading gives the held form of `type`; writing keeps its low words.
/// No operand converts between integer and float.
struct Operand {
  enum class Kind : std::uint8_t {
    none,
    immediate,  ///< `value` is the held form itself.
    direct,     ///< `value` is an address that is known to be in bounds.
    element,    ///< `value` indexes Kernel::accesses.
    socket,     ///< `value` indexes Kernel::sockets. A 16-bit value travels in the low half.
    fifo,       ///< `value` indexes Kernel::fifos.
    /// `value` is the address of a descriptor: see descriptor.hpp. It is the socket or FIFO that
    /// this names, or the next element of its walk, which is converted as a socket's value is.
    descriptor,
  };
  Kind kind = Kind::none;
  Type type = Type::raw;
  std::int32_t value = 0;

  bool is_channel() const { return kind >= Kind::socket; }
  friend bool operator==(const Operand&, const Operand&) = default;
};

/// coefficient × first × second. Both are direct integers; `second` may be none. In a vector
/// instruction only `first` may be the index of one of its ranges.
struct Term {
  std::int32_t coefficient = 1;
  Operand first;
  Operand second;
};

/// The index in one dimension: constant + terms, which wraps as an i32. Outside [0, bound) it
/// faults.
struct Subscript {
  std::int64_t constant = 0;
  std::vector<Term> terms;
  std::int32_t bound = 0;
  std::int32_t stride = 0;  ///< Words.
};

/// The array element at base + offset + Σ index × stride. Outside the PE's memory it faults.
struct Access {
  std::string name;  ///< Of the array, for messages.
  Operand base;      ///< Immediate, or direct for an array whose `.base` is assigned.
  std::int32_t offset = 0;
  std::vector<Subscript> subscripts;
};

enum class Op : std::uint8_t {
  // destination = f(a, b, c), worked out in the instruction's type: see image/arithmetic.hpp.
  // In scalar code only `move` may have a socket or FIFO operand, and only one. Descriptors may
  // stand anywhere. Sources are read in order, and then the destination is written.
  move,
  to_float,             ///< From the integer `type`.
  to_integer,           ///< From f32 to `type`.
  widen,                ///< From f16 to f32, which is its type.
  narrow,               ///< From f32 to the nearest f16, which is its type.
  count_leading_zeros,  ///< This one and the next two exist only for integers.
  count_trailing_zeros,
  count_ones,
  negate,
  complement,
  absolute,
  square_root,  ///< This one and those up to `floor` exist only for floats.
  sine,
  cosine,
  exponential,
  logarithm,
  logarithm2,
  round,  ///< To the nearest whole number, and of two as near the even one.
  floor,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  minimum,
  maximum,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  logical_and,  ///< This one and those up to `less_equal` give the integer 0 or 1.
  logical_or,
  equal,
  not_equal,
  less,
  less_equal,
  multiply_add,       ///< a × b + c, rounded twice.
  multiply_subtract,  ///< a × b − c
  subtract_product,   ///< c − a × b

  read_register,   ///< destination = the machine register at the address of the element `a`.
  write_register,  ///< The machine register at the address of the element `destination` = a.
  send_control,    ///< Sends `a` as a control wavelet on the socket `destination`.
  flip,            ///< Advances this router's switch for the socket `destination`.

  spend,         ///< Only takes time: that of a call, say, since functions are expanded in place.
  jump,          ///< To `target`.
  jump_if_zero,  ///< To `target` if the integer `a` is 0.
  jump_through,  ///< To the entry of Kernel::jump_table that the integer `a` indexes; or it faults.
  enter_range,   ///< destination = a; to `target` unless destination < b. All in i32.
  step_range,    ///< destination += 1; to `target` if destination < b, or if b is none.
  begin_pass,    ///< A pass of an endless loop starts: waiting at its first read is rest.
  leave_endless,  ///< A `break` or `return` has left an endless loop.
  fork,           ///< Starts a microthread at `target`, as a child of this thread.
  spawn,          ///< Starts a thread at `target` that takes no microthread and is never joined.
  join,           ///< Waits until this thread's children have ended.
  end,            ///< Ends this thread. Always free.
  next_task,      ///< Waits until one of the tasks in the immediate mask `a` is ready, and goes to
                  ///< the entry of the first, an urgent one before others. Waiting here is rest.
  activate,       ///< The task whose index is the integer `a`.
  block,          ///< Likewise.
  unblock,        ///< Likewise. For these two, the indices from `max_tasks` up are the microthreads
                  ///< of vector operations. One that is blocked takes no turn.
  set_urgent,     ///< Whether the task `a` is urgent becomes the integer `b`.
  watch_queue,    ///< Asks for a task once the queue `a` is empty. See Task::Trigger::emptied.
  read_queue,     ///< destination = 1 if the queue `a` is empty, 2 if it is full, or else 0.
  begin_operation,  ///< `target` indexes Kernel::operations. See vector_operation.hpp.
  run_operation,    ///< With the `target` of the instruction before it.
  begin_phase,      ///< `target` indexes Kernel::phases. Saves the clock in the
                    ///< registers at the direct operand `a`.
  end_phase,        ///< With the `target` and `a` of its begin_phase.
  print,            ///< `target` indexes Kernel::messages.
  assert_nonzero,   ///< Faults with the message `target` if the integer `a` is 0.
};

/// To `watch_queue` and `read_queue`, a queue is an integer: its socket, plus this for the output.
inline constexpr int output_side = 0x100;

constexpr bool is_arithmetic(Op op) { return op <= Op::subtract_product; }
constexpr bool is_multiply_add(Op op) { return op >= Op::multiply_add && is_arithmetic(op); }
constexpr bool is_float_function(Op op) { return op >= Op::square_root && op <= Op::floor; }
constexpr bool counts_bits(Op op) { return op >= Op::count_leading_zeros && op <= Op::count_ones; }
constexpr bool is_logical(Op op) { return op == Op::logical_and || op == Op::logical_or; }
constexpr bool is_comparison(Op op) { return op >= Op::equal && op <= Op::less_equal; }
constexpr bool is_bitwise(Op op) {
  return op == Op::complement || (op >= Op::bit_and && op <= Op::shift_right);
}
/// Whether `target` indexes Kernel::code.
constexpr bool has_code_target(Op op) {
  return (op >= Op::jump && op <= Op::step_range && op != Op::jump_through) || op == Op::fork ||
         op == Op::spawn;
}
/// Whether the instruction behind it can be the next.
constexpr bool falls_through(Op op) {
  return op != Op::jump && op != Op::jump_through && op != Op::end && op != Op::next_task;
}
/// Of an arithmetic instruction.
constexpr int source_count(Op op) { return op < Op::add ? 1 : op < Op::multiply_add ? 2 : 3; }
/// What an arithmetic instruction of this type takes,
constexpr Type source_type(Op op, Type type) {
  if (op == Op::widen) return Type::f16;
  return op == Op::to_integer || op == Op::narrow ? Type::f32 : type;
}
/// and what it gives.
constexpr Type result_type(Op op, Type type) {
  if (op == Op::to_float) return Type::f32;
  return is_logical(op) || is_comparison(op) ? Type::u16 : type;
}

struct Instruction {
  Op op = Op::end;
  Type type = Type::raw;
  /// Another thread may be using one of its queues, which the core must then check.
  bool contested = false;
  /// It works out the right side of `&&` or `||`, whatever the left one gave. Only a fault's
  /// explanation asks.
  bool unguarded = false;
  /// How long it holds the pipeline; for a vector instruction, its start. A free instruction
  /// takes no turn: it runs as the one before it ends. No transfer, fork, spawn, join, `next_task`
  /// or backward jump is free. A vector instruction's start may be, but never its groups.
  std::int32_t cycles = 0;
  /// What a conditional jump takes beyond `cycles` when it jumps. It may be negative, but the jump
  /// is free either way or neither way.
  std::int32_t jump_cycles = 0;
  Operand destination;
  Operand a;
  Operand b;
  Operand c;
  std::int32_t target = -1;
  std::int32_t vector = -1;  ///< Indexes Kernel::vectors, if this is a vector instruction.
  Span span;

  std::array<Operand, 3> sources() const { return {a, b, c}; }
  std::array<Operand, 4> operands() const { return {destination, a, b, c}; }
  bool is_described() const {
    constexpr auto kind = Operand::Kind::descriptor;
    return destination.kind == kind || a.kind == kind || b.kind == kind || c.kind == kind;
  }
  /// Whether it uses a socket, a FIFO or a descriptor.
  bool transfers() const {
    return destination.is_channel() || a.is_channel() || b.is_channel() || c.is_channel();
  }
};

/// The registers in which `begin_phase` saves the clock.
inline constexpr int clock_words = 4;

/// One range of a vector instruction. Its bounds are immediate, or direct and left alone while
/// the instruction runs. Without `high` it is endless, and is then the only range.
struct VectorRange {
  Operand index;  ///< A direct i32, which the terms of the operands' accesses name.
  Operand low;
  Operand high;
};

inline constexpr int max_vector_ranges = 4;

/// Two sources of a vector instruction that are slower to read at some distances from each other.
struct BankClash {
  std::size_t first = 0;  ///< In Instruction::operands. Both are elements.
  std::size_t second = 0;
  std::uint64_t distances = 0;    ///< A bit for each number of banks from the second to the first.
  std::int32_t group_cycles = 1;  ///< At those distances.

  /// Given the addresses at which the two start.
  bool occurs(std::int64_t first_start, std::int64_t second_start, int banks) const {
    return (distances >> ((first_start - second_start) % banks + banks) % banks & 1) != 0;
  }
};

/// Repeats an arithmetic instruction over nested ranges, in index order. A row is one run of the
/// innermost range. Each source names a different socket or FIFO, if any.
///
/// It takes a turn on the pipeline for its start (if that is not free), one for each row (if that
/// is not free), and one for each group of a row. With a socket or FIFO among its operands, a
/// group is as many elements as are ready, from one up to `group`.
struct VectorLoop {
  std::vector<VectorRange> ranges;  ///< Outermost first.
  std::int32_t row_cycles = 0;
  std::int32_t group = 1;
  std::int32_t group_cycles = 1;
  std::optional<BankClash> clash;  ///< If only the run can tell.
};

}  // namespace weft
