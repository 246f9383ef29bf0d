// What a vector operation does to values. When it does so is the business of operations.cpp.
//
// The rule is written once, for two users. A core runs it on bits. Fast-forwarding runs it on
// expressions, to learn what a period does. So it touches a value only through `Values`, which has:
//
//     constant(bits)   apply(op, type, a, b, c)      make a value
//     load, store      (address, type[, value])      at an address that is known to be good
//     read, write      likewise                      an element, at any address
//     receive(socket)  send(socket, value)           send_control(socket, bits)
//     steer(value)     next_is_control(socket)       plain bits, on which the rule may branch
#pragma once

#include <optional>

#include "fabric/core/latch.hpp"
#include "fabric/observe/snapshot.hpp"
#include "image/kernel.hpp"
#include "machine/keys.hpp"

namespace weft::fabric {

/// Whether an element needs more than to be cut or extended, to get from one type to the other.
constexpr bool needs_conversion(Type from, Type to) {
  return from != to && from != Type::raw && to != Type::raw && (is_float(from) || is_float(to));
}

template <class Values>
Bits convert(Values& values, Type from, Type to, Bits value) {
  if (from == to) return value;
  if (!needs_conversion(from, to)) return values.apply(Op::move, to, value);
  if (from == Type::f16) value = values.apply(Op::widen, Type::f32, value);
  if (is_integer(from)) value = values.apply(Op::to_float, from, value);
  if (is_float(to)) return to == Type::f16 ? values.apply(Op::narrow, to, value) : value;
  return values.apply(Op::to_integer, to, values.apply(Op::round, Type::f32, value));
}

/// Where a thread keeps the scalar of an operand, or the half of a wavelet that is left over.
inline std::int32_t latched_value(const Kernel& kernel, int thread, int operand) {
  return kernel.latches + thread * latch_words + 2 * operand;
}

template <class Values>
Bits value_of(Values& values, const Operand& plain) {
  return plain.kind == Operand::Kind::direct ? values.load(plain.value, plain.type)
                                             : values.constant(plain.value);
}

/// For the thread that will run the operation.
template <class Values>
void latch_scalars(const Kernel& kernel, const VectorOperation& operation, int thread,
                   Values& values) {
  for (int i = 1; const VectorOperand& source : operation.sources) {
    const std::int32_t place = latched_value(kernel, thread, i++);
    if (source.scalar.kind == Operand::Kind::none) continue;
    const Type type = source_type(operation.op, operation.type);
    values.store(place, Type::raw,
                 convert(values, source.type, type, value_of(values, source.scalar)));
  }
}

/// Reads an operation's descriptors into a latch. It throws a Fault for one that cannot be used.
template <class Values>
class Opening : public Opened {
  using Kind = Course::Kind;
  static constexpr Word unnamed = vector_descriptor::unnamed;
  static constexpr std::uint64_t endless = std::numeric_limits<std::int32_t>::max();

 public:
  Opening(const Kernel& kernel, const MachineSpec& machine, const VectorOperation& operation,
          Values& values)
      : kernel_(kernel), machine_(machine), operation_(operation), values_(values) {
    latch.index = word_of(operation.index, 0);
    own_microthread_ = word_of(operation.microthread, unnamed);
    for (int i = 0; i < std::ssize(latch.courses); ++i) {
      if (operation.operand(i).descriptor_words > 0) open(i);
    }
    latch.total = operation.single ? 1 : total();
    if (latch.on_end == 0) latch.on_end = word_of(operation.on_end, 0);
    if (latch.on_control == 0) latch.on_control = word_of(operation.on_control, 0);
    latch.owes_flip = latch.total > 0 && latch.courses[0].kind() == Kind::output &&
                      latch.courses[0].has(vector_descriptor::advances_switch);

    asynchronous = (asynchronous || operation.asynchronous) && latch.has_channel();
    if (microthread == unnamed) microthread = own_microthread_;
    for (int i = 0; i < std::ssize(latch.courses); ++i) {
      Course& course = latch.courses[i];
      if (course.kind() == Kind::fifo && !waits_for(course, i == 0))
        course.form |= Course::impatient;
      if (asynchronous && microthread == unnamed && course.is_socket()) microthread = queue_of(i);
    }
  }
  Opening(const Opening&) = delete;
  Opening& operator=(const Opening&) = delete;

  Latch& latch = loose.latch;

 private:
  Word word_of(const Operand& plain, Word otherwise) const {
    if (plain.kind == Operand::Kind::direct) return values_.steer(value_of(values_, plain));
    return plain.kind == Operand::Kind::none ? otherwise : static_cast<Word>(plain.value);
  }
  Word word_at(std::int32_t address) const {
    return values_.steer(values_.load(address, Type::u16));
  }
  Word field(int operand, int word) const {
    return word_at(operation_.operand(operand).descriptor + word);
  }

  [[noreturn]] void refuse(Fault::Kind kind, int operand, std::int64_t value = 0) const {
    throw Fault{.kind = kind,
                .value = value,
                .bound = operand,
                .text = operation_.name,
                .writes = operand == 0};
  }

  /// The first length that is given, unless a FIFO has a shorter one.
  std::uint32_t total() const {
    std::uint64_t first = 0;
    std::uint64_t most = endless;
    std::uint64_t otherwise = 0;
    for (const int operand : operation_.by_precedence()) {
      const std::uint64_t length = lengths_[operand];
      if (length == vector_descriptor::any_length && latch.courses[operand].is_socket())
        otherwise = endless;
      if (length == 0 || length == vector_descriptor::any_length) continue;
      if (first == 0) first = length;
      if (latch.courses[operand].kind() == Kind::fifo) most = std::min(most, length);
    }
    return static_cast<std::uint32_t>(std::min(first > 0 ? first : otherwise, most));
  }

  void open(int operand) {
    namespace layout = vector_descriptor;
    const VectorOperand& described = operation_.operand(operand);
    Course& course = latch.courses[operand];
    course.form = field(operand, layout::form) & ~Course::impatient;
    course.words = words_of(described.type);
    if (course.words != 1) course.form &= ~layout::packed;
    const Kind kind = course.kind();
    const bool is_long =
        course.in_memory() ? kind != Kind::memory : course.has(layout::asynchronous);
    if (kind == Kind::none || kind > Kind::fifo ||
        (is_long && described.descriptor_words < layout::long_words))
      refuse(Fault::Kind::empty_operand, operand);
    if (kind == (operand == 0 ? Kind::input : Kind::output) ||
        (operation_.drops_data && kind != Kind::input))
      refuse(Fault::Kind::misplaced_operand, operand);

    if (course.in_memory()) return open_memory(operand, course);
    kind == Kind::fifo ? open_fifo(operand, course) : open_socket(operand, course);
    if (microthread == unnamed)
      microthread = is_long ? field(operand, layout::microthread) : own_microthread_;
    if (!is_long) return;
    asynchronous = true;
    if (latch.on_end == 0) latch.on_end = field(operand, layout::on_end);
    if (latch.on_control == 0) latch.on_control = field(operand, layout::on_control);
  }

  void open_memory(int operand, Course& course) {
    namespace layout = vector_descriptor;
    course.place = field(operand, layout::address);
    if (course.place % 2 != 0) refuse(Fault::Kind::odd_address, operand, course.place);
    if (course.has(layout::indexed)) course.place += 2 * latch.index;
    course.step = field(operand, layout::stride) * 2 * course.words;
    const Word length = field(operand, layout::length);
    lengths_[operand] = length;
    if (course.kind() == Kind::memory) return;

    course.levels = levels_used_++;
    Levels& levels = loose.levels[course.levels] = {};
    if (course.kind() == Kind::ring) {
      levels.ring_start() = field(operand, layout::ring_start);
      levels.ring_end() = field(operand, layout::ring_end);
      return;
    }
    std::uint64_t elements = 1;
    levels.jumps[0] = course.step;
    for (int level = 0; level < max_vector_ranges; ++level) {
      const Word extent = level == 0 ? length : field(operand, layout::outer_lengths + level - 1);
      elements *= extent;
      levels.lengths[level] = std::max<Word>(extent, 1);
      levels.counts[level] =
          std::min<Word>(field(operand, layout::counts + level), levels.lengths[level] - 1);
      if (level == 0) continue;
      levels.jumps[level] = field(operand, layout::outer_jumps + level - 1) * 2 * course.words;
      if (extent > 1 || levels.jumps[level] != 0) levels.jumps[0] = levels.jumps[level];
    }
    lengths_[operand] = elements;
  }

  int queue_count(bool output) const {
    return std::ssize(output ? machine_.core.output_queues : machine_.core.input_queues);
  }
  Word color_of_queue(int queue, bool output) const {
    return word_at(kernel_.queue_colors + (output ? int{max_queues} : 0) + queue);
  }

  void open_socket(int operand, Course& course) {
    const bool output = operand == 0;
    course.place = field(operand, vector_descriptor::color);
    if (course.place == unnamed) {
      const Word queue = field(operand, vector_descriptor::queue);
      if (queue < queue_count(output)) course.place = color_of_queue(queue, output);
      if (course.place == unnamed) refuse(Fault::Kind::unbound_queue, operand, queue);
    }
    const std::vector<Socket>& sockets = kernel_.sockets;
    if (course.place >= sockets.size() ||
        !(output ? sockets[course.place].output : sockets[course.place].input))
      refuse(Fault::Kind::no_queue, operand, course.place);
    const Word length = field(operand, vector_descriptor::length);
    lengths_[operand] = length == vector_descriptor::endless_length ? endless : length;
  }

  void open_fifo(int operand, Course& course) {
    course.place = field(operand, vector_descriptor::fifo);
    if (course.place >= kernel_.vector_fifos.size()) refuse(Fault::Kind::empty_operand, operand);
    lengths_[operand] =
        word_at(kernel_.vector_fifos[course.place].lengths + (operand == 0 ? 1 : 0));
  }

  bool waits_for(const Course& fifo, bool writes) const {
    const VectorFifo::Shortage shortage = kernel_.vector_fifos[fifo.place].when_short(writes);
    return shortage == VectorFifo::Shortage::wait ||
           (shortage == VectorFifo::Shortage::test_or_wait && asynchronous);
  }

  /// A descriptor that names only a color has the queue that is bound to it, if any is.
  Word queue_of(int operand) const {
    const Word named = field(operand, vector_descriptor::queue);
    for (int queue = 0; named == unnamed && queue < queue_count(operand == 0); ++queue) {
      if (color_of_queue(queue, operand == 0) == latch.courses[operand].place) return queue;
    }
    return named;
  }

  const Kernel& kernel_;
  const MachineSpec& machine_;
  const VectorOperation& operation_;
  Values& values_;
  std::array<std::uint64_t, 4> lengths_{};  ///< By operand.
  Word own_microthread_ = unnamed;
  int levels_used_ = 0;
};

/// The elements of an operation that a thread has latched, and its end. Its channels must be ready.
template <class Values>
class Elements {
  using Kind = Course::Kind;
  static constexpr int half = 16;
  static constexpr Bits control_mark = 0xc000'0000;

 public:
  Elements(const Kernel& kernel, const VectorOperation& operation, Latch& latch, int thread,
           Values& values)
      : kernel_(kernel), operation_(operation), latch_(latch), thread_(thread), values_(values) {}

  /// One element, or one wavelet of an operation that drops data.
  void step() const {
    if (operation_.drops_data) {
      const int socket = latch_.courses[1].place;
      if (values_.next_is_control(socket)) ++latch_.done;
      values_.receive(socket);
      return;
    }
    const Op op = operation_.op;
    std::array<Bits, 3> in{};
    for (int i = 0; i < source_count(op); ++i) in[i] = fetch(i + 1);
    const Bits result = values_.apply(op, operation_.type, in[0], in[1], in[2]);
    put(convert(values_, result_type(op, operation_.type), operation_.destination.type, result));

    const Course& to = latch_.courses[0];
    if (to.kind() == Kind::output && to.has(vector_descriptor::clears_first)) clear(1);
    if (to.kind() == Kind::output && to.has(vector_descriptor::clears_second))
      clear(source_count(op));
    for (Course& course : latch_.courses) {
      if (course.in_memory()) latch_.advance(course, 1);
    }
    ++latch_.done;
  }

  void finish(Stop stop) const {
    const Course& cause = latch_.courses[stop.operand];
    bool succeeds = true;
    if (stop.cause == Stop::Cause::control) values_.receive(cause.place);
    if (stop.cause == Stop::Cause::shortage) {
      const VectorFifo& fifo = kernel_.vector_fifos[cause.place];
      set_word(fifo.lengths + (stop.operand == 0 ? 1 : 0), latch_.total - latch_.done);
      succeeds = fifo.when_short(stop.operand == 0) == VectorFifo::Shortage::terminate;
    }
    for (int i = 0; i < std::ssize(latch_.courses); ++i) keep_place(i);
    const Operand& outcome = operation_.outcome;
    if (outcome.kind == Operand::Kind::direct && !kernel_.is_microthread(thread_))
      values_.store(outcome.value, outcome.type, values_.constant(succeeds ? 1 : 0));
  }

 private:
  std::int32_t spare(int operand) const { return latched_value(kernel_, thread_, operand); }
  void set_word(std::int32_t address, Word word) const {
    values_.store(address, Type::u16, values_.constant(word));
  }
  Bits with(Op op, Bits value, Bits constant) const {
    return values_.apply(op, Type::u32, value, values_.constant(constant));
  }
  Bits low_half(Bits value) const { return values_.apply(Op::move, Type::u16, value); }
  Bits joined(Bits low, Bits high) const {
    return values_.apply(Op::bit_or, Type::u32, low_half(low), with(Op::shift_left, high, half));
  }

  Bits fetch(int operand) const {
    const Course& course = latch_.courses[operand];
    if (course.kind() == Kind::none) return values_.load(spare(operand), Type::raw);
    const Type type = operation_.operand(operand).type;
    const Bits value =
        course.in_memory()
            ? values_.read(course.address(), type)
            : values_.apply(Op::move, type, course.is_socket() ? receive(operand) : pop(course));
    return convert(values_, type, source_type(operation_.op, operation_.type), value);
  }

  void put(Bits value) const {
    const Course& course = latch_.courses[0];
    if (course.in_memory())
      return values_.write(course.address(), operation_.destination.type, value);
    course.is_socket() ? send(course, value) : push(course, value);
  }

  Bits receive(int operand) const {
    const Course& course = latch_.courses[operand];
    const bool packed = course.has(vector_descriptor::packed);
    if (packed && latch_.done % 2 != 0)
      return with(Op::shift_right, values_.load(spare(operand), Type::raw), half);
    const bool marks =
        course.has(vector_descriptor::marks_control) && values_.next_is_control(course.place);
    const Bits payload = values_.receive(course.place);
    if (packed) values_.store(spare(operand), Type::raw, payload);
    return marks ? with(Op::bit_or, payload, control_mark) : payload;
  }

  void send(const Course& course, Bits value) const {
    const bool packed = course.has(vector_descriptor::packed);
    if (packed && latch_.done % 2 != 0) {
      value = joined(values_.load(spare(0), Type::raw), value);
    } else if (packed && latch_.done + 1 < latch_.total) {
      return values_.store(spare(0), Type::raw, value);
    } else if (course.words == 1) {
      value = low_half(value);
    }
    if (course.has(vector_descriptor::indexed))
      value = joined(value, values_.constant(latch_.index));

    if (course.has(vector_descriptor::marks_control) &&
        values_.steer(with(Op::equal, with(Op::bit_and, value, control_mark), control_mark)) != 0) {
      values_.send_control(course.place, values_.steer(value) & ~control_mark);
    } else if (course.has(vector_descriptor::control)) {
      values_.send_control(course.place, values_.steer(value));
    } else {
      values_.send(course.place, value);
    }
  }

  /// A FIFO's words, as they stand.
  struct Ring {
    const Fifo& fifo;
    Bits head;
    Bits size;

    std::int32_t behind(Bits words) const { return fifo.address + (head + words) % fifo.capacity; }
  };
  Ring ring_of(const Course& course) const {
    const Fifo& fifo = kernel_.fifos[kernel_.vector_fifos[course.place].fifo];
    return {fifo, values_.steer(values_.load(fifo.counters, Type::i32)),
            values_.steer(values_.load(fifo.counters + 2, Type::i32))};
  }

  // An element counts as one read or write, though it may have two words.

  Bits pop(const Course& course) const {
    const Ring ring = ring_of(course);
    const Bits low = values_.read(ring.behind(0), Type::u16);
    values_.store(ring.fifo.counters, Type::i32,
                  values_.constant(ring.behind(course.words) - ring.fifo.address));
    values_.store(ring.fifo.counters + 2, Type::i32, values_.constant(ring.size - course.words));
    return course.words == 1 ? low : joined(low, values_.load(ring.behind(1), Type::u16));
  }

  void push(const Course& course, Bits value) const {
    const Ring ring = ring_of(course);
    values_.write(ring.behind(ring.size), Type::u16, value);
    if (course.words == 2)
      values_.store(ring.behind(ring.size + 1), Type::u16, with(Op::shift_right, value, half));
    values_.store(ring.fifo.counters + 2, Type::i32, values_.constant(ring.size + course.words));
  }

  /// A source that stays in one place keeps its value for all the elements.
  void clear(int operand) const {
    const Course& course = latch_.courses[operand];
    if (course.in_memory() &&
        (course.step != 0 || latch_.left_in_row(course) == 1 || latch_.done + 1 == latch_.total))
      values_.write(course.address(), operation_.operand(operand).type, values_.constant(0));
  }

  void keep_place(int operand) const {
    namespace layout = vector_descriptor;
    const Course& course = latch_.courses[operand];
    if (!course.in_memory() || !(operation_.single || course.has(layout::keeps_place))) return;
    const std::int32_t descriptor = operation_.operand(operand).descriptor;
    set_word(descriptor + layout::address,
             course.place - (course.has(layout::indexed) ? 2 * latch_.index : 0));
    for (int level = 0; course.kind() == Kind::nest && level < max_vector_ranges; ++level)
      set_word(descriptor + layout::counts + level, latch_.levels_of(course).counts[level]);
  }

  const Kernel& kernel_;
  const VectorOperation& operation_;
  Latch& latch_;
  int thread_;
  Values& values_;
};

}  // namespace weft::fabric
