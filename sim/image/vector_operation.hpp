// Vector operations whose operands are all described at run time.
//
// A VectorLoop knows its operands before the run. Here each operand is a *vector descriptor*: a few
// words of ordinary storage that name strided memory, a queue or a FIFO, and say how many elements
// it has. Plain moves make and change them. An operation is two instructions, one behind the other:
//
//     begin_operation    latches the operands. If the operation is asynchronous, a microthread
//                        goes on from here, and this thread goes on past the next instruction.
//     run_operation      does the elements, as many as the first source with a length has, or else
//                        the destination. A microthread then takes its action, and ends.
//
// The microthread's number is the first that is given: by a descriptor, by the operation, or as the
// queue of the destination or else of a source. To a descriptor that is not `asynchronous` the
// operation lends its own. With none given, it is the last that is free. Beginning on one that is
// still at work is a fault. An operation on memory alone is never asynchronous, but takes its
// action all the same.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "base/ids.hpp"
#include "image/instruction.hpp"

namespace weft {

namespace vector_descriptor {

/// The low bits of the word `form`.
enum class Kind : std::uint8_t {
  none,    ///< Using it is a fault.
  memory,  ///< `address`, `length` and `stride`.
  nest,    ///< Those, of the innermost level, and three outer levels. It is long.
  ring,  ///< As `memory`, but it goes back to `ring_start` when it comes to `ring_end`. It is long.
  input,   ///< `queue`, `length` and `color`. It is long if it is `asynchronous`.
  output,  ///< Likewise.
  fifo,    ///< `fifo` indexes Kernel::vector_fifos, which has the lengths.
};
inline constexpr Word kind_bits = 7;

// The other bits of `form`.
/// An operation leaves `address` one step of the outermost level past its last element.
inline constexpr Word keeps_place = 1 << 3;
/// The operation's index is added to the address, as words; or sent in the high half of each
/// wavelet.
inline constexpr Word indexed = 1 << 4;
inline constexpr Word control = 1 << 5;          ///< It sends control wavelets.
inline constexpr Word advances_switch = 1 << 6;  ///< A flip follows its last wavelet.
inline constexpr Word packed =
    1 << 7;  ///< Two 16-bit elements to a wavelet. `length` counts elements.
/// An input sets the top two bits of a control wavelet. An output sends such a value as one,
/// without them.
inline constexpr Word marks_control = 1 << 8;
inline constexpr Word clears_first = 1 << 9;  ///< An output zeroes the memory of the first source,
inline constexpr Word clears_second = 1 << 10;  ///< or of the last.
/// It makes any operation asynchronous, and its `microthread`, `on_end` and `on_control` come
/// first.
inline constexpr Word asynchronous = 1 << 11;

// The words of a descriptor.
inline constexpr int form = 0;
inline constexpr int address = 1;  ///< In bytes, as every pointer is.
inline constexpr int length = 2;   ///< Elements.
inline constexpr int stride = 3;   ///< Elements of the operand's type, signed.
inline constexpr int fifo = 1;
inline constexpr int queue = 1;  ///< Or `unnamed`.
/// The socket, which has the number of its color. If it is `unnamed`, Kernel::queue_colors says.
inline constexpr int color = 3;
inline constexpr int short_words = 4;

inline constexpr int outer_lengths =
    4;  ///< Three, from the inside out; a level that is not used has 1, and a jump of 0.
/// Three: how far the place moves, in elements from the last one before, when each outer level
/// steps.
inline constexpr int outer_jumps = 7;
inline constexpr int counts =
    10;  ///< Four, from the inside out: the steps that each level has taken.
inline constexpr int ring_start = 4;
inline constexpr int ring_end = 5;
inline constexpr int microthread = 4;  ///< Or `unnamed`.
inline constexpr int on_end = 5;       ///< An action.
inline constexpr int on_control = 6;   ///< An action.
inline constexpr int long_words = 14;

inline constexpr Word unnamed = 0xffff;
/// As 0 does, it leaves the length to other operands. If they have none, a queue with this has no
/// end.
inline constexpr Word any_length = 0xffff;
inline constexpr Word endless_length = 0x7fff;  ///< Of a queue.

}  // namespace vector_descriptor

/// An action is one word: 0 for none, or one of these plus a task's index. As with `Op::unblock`,
/// the indices from `max_tasks` up stand for the microthreads.
namespace action {
inline constexpr Word task_bits = 0xff;
inline constexpr Word activate = 1 << 8;
inline constexpr Word unblock = 2 << 8;
inline constexpr Word terminate = 3 << 8;  ///< It does nothing but count as an action.
}  // namespace action

struct VectorOperand {
  /// Of an element. It is converted by value if the operation has another type, a float to the
  /// nearest. A 16-bit element travels in the low half of a wavelet.
  Type type = Type::raw;
  /// Immediate or direct: the value of every element. None if there is no operand, or a descriptor.
  Operand scalar;
  std::int32_t descriptor = 0;  ///< Its address,
  int descriptor_words = 0;     ///< and how long it may be: short or long. 0 if there is none.
};

struct VectorOperation {
  std::string name;  ///< As the program calls it, for messages.
  Op op = Op::move;  ///< Arithmetic.
  Type type = Type::raw;
  VectorOperand destination;  ///< A descriptor.
  std::array<VectorOperand, 3> sources{};

  // Each of these is none, immediate or direct, and of 16 bits.
  Operand index;
  Operand microthread;
  Operand on_end;
  /// With an action here, a control wavelet ends the operation. It is taken from the queue, and
  /// this action is taken in place of `on_end`, unless it is `terminate`. Otherwise it counts as
  /// data.
  Operand on_control;
  /// It gets 1, or 0 if a FIFO has ended the operation early. Only a synchronous one writes it.
  Operand outcome;

  bool asynchronous = false;
  /// It does one element whatever the lengths, and each descriptor in memory keeps its place.
  bool single = false;
  /// It has no destination: it drops data from its source, whose length counts control wavelets.
  bool drops_data = false;

  // The pricing pass sets these.
  std::int32_t group = 1;         ///< Elements in a turn, on memory alone and at best,
  std::int32_t group_cycles = 1;  ///< and how long that takes.
  /// With a queue or a FIFO: the most elements in a turn, which takes the cycles of
  /// `run_operation`.
  std::int32_t channel_group = 1;

  /// 0 is the destination, and the sources follow.
  const VectorOperand& operand(int i) const { return i == 0 ? destination : sources[i - 1]; }
  /// The first of these operands that has a length gives it to the operation. An addend leads.
  std::array<int, 4> by_precedence() const {
    return op == Op::multiply_add ? std::array{3, 1, 2, 0} : std::array{1, 2, 3, 0};
  }
  int long_descriptors() const {
    int count = 0;
    for (int i = 0; i <= std::ssize(sources); ++i)
      count += operand(i).descriptor_words == vector_descriptor::long_words ? 1 : 0;
    return count;
  }
};

/// The registers that each thread needs for an operation: a value for each operand.
inline constexpr int latch_words = 8;

/// A FIFO that vector operations use. It holds words, so an element may be one or two of them.
struct VectorFifo {
  /// What an operation does that finds it empty, or full.
  enum class Shortage : std::uint8_t {
    test_or_wait,  ///< A synchronous one ends, with the outcome 0. An asynchronous one waits.
    terminate,     ///< It ends, with the outcome 1.
    wait,
    fault,
  };
  std::int32_t fifo = 0;  ///< Indexes Kernel::fifos; its type is u16.
  /// Address of two registers: the elements that are left to read, and then to write. An operation
  /// that ends early leaves what it did not do there. One that is done leaves the length as it was.
  std::int32_t lengths = 0;
  Shortage when_empty = Shortage::test_or_wait;
  Shortage when_full = Shortage::test_or_wait;
  Word after_push =
      0;  ///< An action, for the push that lets an operation which found it empty go on.
  Word after_pop = 0;  ///< Likewise for one that found it full.

  Shortage when_short(bool of_room) const { return of_room ? when_full : when_empty; }
};

}  // namespace weft
