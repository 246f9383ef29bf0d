// Vector operations in time: which thread runs one, what each turn does, and what follows the last.
// operation_rule.hpp says what becomes of the values.
#include "fabric/core/operation_paths.hpp"

namespace weft::fabric {
namespace {

/// The `Values` of operation_rule.hpp, as a core has them.
struct CoreValues {
  Datapath& path;
  const Decoded& instruction;
  int cycles = 0;  ///< Of the turn.

  static Bits constant(Bits bits) { return bits; }
  static Bits apply(Op op, Type type, Bits a, Bits b = 0, Bits c = 0) {
    return op == Op::move ? wrap(type, a) : checked_compute(op, type, a, b, c);
  }
  Bits steer(Bits value) const {
    path.steered_by(value);
    return value;
  }

  Bits load(std::int32_t address, Type type) const {
    return fabric::load(path.frame.at(address), type);
  }
  void store(std::int32_t address, Type type, Bits value) const {
    fabric::store(path.frame.at(address), type, value);
  }
  Bits read(std::int32_t address, Type type) const {
    path.count(instruction, OperationTally::reads);
    return path.frame.holds(address, type) ? load(address, type) : stray(address, false);
  }
  void write(std::int32_t address, Type type, Bits value) const {
    path.count(instruction, OperationTally::writes);
    path.frame.holds(address, type) ? store(address, type, value) : void(stray(address, true));
  }
  [[gnu::noinline]] Bits stray(std::int32_t address, bool writes) const {
    const std::string& name = path.frame.kernel().operations[instruction.target].name;
    return path.stray({.kind = Fault::Kind::address, .value = address, .text = name}, writes);
  }

  static Operand socket(int number) { return {Operand::Kind::socket, Type::raw, number}; }
  bool next_is_control(int from) const {
    return steer(path.gates.input(socket(from)).head().wavelet().kind == Wavelet::Kind::control) !=
           0;
  }
  Bits receive(int from) const {
    path.count(instruction, OperationTally::wavelets);
    return path.receive(path.gates.input(socket(from)));
  }
  void send(int to, Wavelet wavelet) const {
    path.count(instruction, OperationTally::wavelets);
    path.send(socket(to), wavelet, cycles);
  }
  void send(int to, Bits value) const { send(to, Wavelet{value}); }
  void send_control(int to, Bits payload) const { send(to, {payload, Wavelet::Kind::control}); }
};

/// The thread of a microthread. If the program names none, it is the last that is free.
int claim_microthread(const Datapath& path, const VectorOperation& operation, int number) {
  const Kernel& kernel = path.frame.kernel();
  const int count = kernel.threads - kernel.first_microthread;
  const auto is_busy = [&] {
    return (path.tile.core().alive & thread_bit(kernel.first_microthread + number)) != 0;
  };
  if (number == vector_descriptor::unnamed) {
    for (number = std::max(count - 1, 0); number > 0 && is_busy();) --number;
  }
  if (number < count && !is_busy()) return kernel.first_microthread + number;
  const bool exists = number < count;
  throw Fault{.kind = exists ? Fault::Kind::microthread_busy : Fault::Kind::no_microthread,
              .other_pc = exists ? path.threads().pc(kernel.first_microthread + number) : -1,
              .value = number,
              .bound = count,
              .text = operation.name};
}

/// Visits each operand of each operation that is under way.
template <class Visit>
void for_each_course(Tile& tile, const Visit& visit) {
  for (const int id : SetBits{tile.core().alive}) {
    if (!Threads(tile).operates(id)) continue;
    const Latch& latch = tile.latch(id);
    for (int i = 0; i < std::ssize(latch.courses); ++i) visit(latch, i);
  }
}

/// An operation that reads a socket comes before the task which that would start.
[[gnu::noinline]] void hold_tasks(Tile& tile) {
  const std::uint32_t queued = tile.plan->code->queued_tasks;
  if (queued == 0) return;
  std::uint32_t& held = tile.tasks().held = 0;
  for_each_course(tile, [&](const Latch& latch, int operand) {
    const Course& course = latch.courses[operand];
    for (const int index : SetBits{course.kind() == Course::Kind::input ? queued : 0}) {
      const Task& task = tile.kernel().tasks[index];
      if (task.trigger == Task::Trigger::wavelet && task.socket == course.place)
        held |= 1U << index;
    }
  });
}

bool reads_socket(const Latch& latch) {
  return std::ranges::count(latch.courses, Course::Kind::input, &Course::kind) > 0;
}

/// The running thread's operation, for one turn or, on a fast path, several.
class OperationUnit {
 public:
  OperationUnit(Datapath& path, const Decoded& instruction, Latch& latch)
      : path_(path), instruction_(instruction), latch_(latch) {}

  [[gnu::flatten, gnu::noinline]] Tick run() {
    const std::uint32_t before = latch_.done;
    std::optional<Tick> ready;
    switch (latch_.way) {
      case Latch::Way::send: ready = run_as_stream<true>(path_, instruction_, latch_); break;
      case Latch::Way::receive: ready = run_as_stream<false>(path_, instruction_, latch_); break;
      case Latch::Way::block:
        if (run_as_block()) ready = advanced;
        break;
      case Latch::Way::general: break;
    }
    if (!ready) return take_turn();
    return *ready == advanced ? end_turn(latch_.done - before, stop_if_done()) : *ready;
  }

  void run_whole(const BlockTurns& whole) {
    run_block(path_, instruction_, whole);
    finish({Stop::Cause::done});
  }

 private:
  const Kernel& kernel() const { return path_.frame.kernel(); }
  const VectorOperation& operation() const { return kernel().operations[instruction_.target]; }
  Stop stop_if_done() const {
    return {latch_.done == latch_.total && !latch_.owes_flip ? Stop::Cause::done
                                                             : Stop::Cause::none};
  }

  /// Takes turns that start before Datapath::until. Returns false if it must leave them to the
  /// rule.
  [[gnu::noinline]] bool run_as_block() {
    const std::optional<BlockTurns> turns =
        take_block(latch_, path_.running, divide_up(path_.until - path_.time, latch_.cycles),
                   *instruction_.element, kernel());
    if (turns) run_block(path_, instruction_, *turns);
    return turns.has_value();
  }

  [[gnu::flatten, gnu::noinline]] Tick take_turn() {
    const Gates& gates = path_.gates;
    if (const std::optional<int> operand = gates.shortage(latch_)) return give_up(*operand);
    if (const Tick ready = gates.ready(latch_); ready > path_.time) return ready;
    CoreValues values{path_, instruction_, latch_.cycles};
    if (latch_.done == latch_.total) {
      if (std::exchange(latch_.owes_flip, false))
        values.send(latch_.courses[0].place, {0, Wavelet::Kind::flip});
      return end_idle_turn({Stop::Cause::done});
    }
    if (const std::optional<std::uint8_t> operand = control_at_head())
      return end_idle_turn({Stop::Cause::control, *operand});

    const auto most = static_cast<int>(std::min<std::uint32_t>(latch_.group, latch_.left_in_row()));
    const std::optional<int> count = gates.group(latch_, path_.time, most);
    if (!count) return path_.time;
    const bool on_fifos = std::ranges::count(latch_.courses, Course::Kind::fifo, &Course::kind) > 0;
    if (on_fifos) note_wants();
    const Elements elements(kernel(), operation(), latch_, path_.running, values);
    for (int i = 0; i < *count; ++i) {
      elements.step();
      path_.count(instruction_);
    }
    if (on_fifos) meet_wants();
    path_.time += latch_.cycles;
    return end_turn(*count, stop_if_done());
  }

  std::optional<std::uint8_t> control_at_head() const {
    if (latch_.on_control == 0 || operation().drops_data) return std::nullopt;
    for (int i = 1; i < std::ssize(latch_.courses); ++i) {
      const Course& course = latch_.courses[i];
      if (course.kind() != Course::Kind::input ||
          (course.has(vector_descriptor::packed) && latch_.done % 2 != 0))
        continue;
      const Queue& queue = path_.gates.input(CoreValues::socket(course.place));
      if (queue.head().wavelet().kind == Wavelet::Kind::control) return i;
    }
    return std::nullopt;
  }

  // A FIFO takes its action when it can give what some operation has found it to lack.

  void want(const Course& course, bool room) const {
    FifoWants& wants = path_.tile.fifo_wants()[course.place];
    (room ? wants.room : wants.data) = course.words;
  }

  /// Of the operations that are waiting.
  void note_wants() const {
    for_each_course(path_.tile, [&](const Latch& latch, int operand) {
      const Course& course = latch.courses[operand];
      if (course.kind() == Course::Kind::fifo && !course.has(Course::impatient) &&
          latch.done < latch.total && is_horizon(path_.gates.operand_ready(latch, operand, 0)))
        want(course, operand == 0);
    });
  }

  void meet_wants() const {
    for (const Course& course : latch_.courses) {
      if (course.kind() != Course::Kind::fifo) continue;
      const VectorFifo& actions = kernel().vector_fifos[course.place];
      const Fifo& fifo = kernel().fifos[actions.fifo];
      const int size = path_.frame.fifo_size(fifo);
      const auto meet = [&](std::uint8_t& wanted, int there, Word action) {
        if (wanted == 0 || there < wanted) return;
        wanted = 0;
        take_action(path_, action);
      };
      FifoWants& wants = path_.tile.fifo_wants()[course.place];
      meet(wants.data, size, actions.after_push);
      meet(wants.room, fifo.capacity - size, actions.after_pop);
    }
  }

  Tick give_up(int operand) {
    const Course& course = latch_.courses[operand];
    const VectorFifo& fifo = kernel().vector_fifos[course.place];
    if (fifo.when_short(operand == 0) == VectorFifo::Shortage::fault) {
      throw Fault{.kind = Fault::Kind::fifo_short,
                  .value = fifo.fifo,
                  .text = operation().name,
                  .writes = operand == 0};
    }
    want(course, operand == 0);
    return end_idle_turn({Stop::Cause::shortage, static_cast<std::uint8_t>(operand)});
  }

  /// One that does no element. A control wavelet leaves its queue as the turn starts.
  Tick end_idle_turn(Stop stop) {
    end_turn(0, stop);
    path_.time += latch_.cycles;
    return advanced;
  }

  Tick end_turn(std::uint32_t steps, Stop stop) {
    if (path_.witness != nullptr) path_.witness->operated(steps, stop);
    if (stop.cause != Stop::Cause::none) finish(stop);
    return advanced;
  }

  [[gnu::flatten, gnu::noinline]] void finish(Stop stop) {
    CoreValues values{path_, instruction_};
    Elements(kernel(), operation(), latch_, path_.running, values).finish(stop);
    const bool replaces =
        stop.cause == Stop::Cause::control && latch_.on_control != action::terminate;
    take_action(path_, replaces ? latch_.on_control : latch_.on_end);
    path_.retire(0);
    // All code closes with an `end`, which is free.
    if (kernel().is_microthread(path_.running))
      path_.thread().pc = static_cast<std::int32_t>(kernel().code.size()) - 1;
    if (reads_socket(latch_)) hold_tasks(path_.tile);
  }

  Datapath& path_;
  const Decoded& instruction_;
  Latch& latch_;
};

/// Gives an operation its thread, and ends the `begin_operation`.
void start(Datapath& path, const Decoded& instruction, const Opened& opened) {
  const Kernel& kernel = path.frame.kernel();
  const VectorOperation& operation = kernel.operations[instruction.target];
  const int runner =
      opened.asynchronous ? claim_microthread(path, operation, opened.microthread) : path.running;
  if (path.witness != nullptr) path.witness->latched(runner);
  CoreValues values{path, instruction};
  latch_scalars(kernel, operation, runner, values);
  Latch& latch = path.tile.latch(runner) = opened.loose.latch;
  for (const Course& course : latch.courses) {
    if (course.has_levels()) latch.levels_of(course) = opened.loose.levels[course.levels];
  }

  path.retire(instruction.cycles);
  if (opened.asynchronous) {
    path.threads().start_at(runner, path.thread().pc++);
    path.until = path.time;  // It no longer has the pipeline to itself.
  }
  path.threads()[runner].stage = Thread::Stage::elements;
  if (reads_socket(latch)) hold_tasks(path.tile);
}

[[gnu::flatten, gnu::noinline]] void open_and_start(Datapath& path, const Decoded& instruction,
                                                    const Decoded& run) {
  const Kernel& kernel = path.frame.kernel();
  const VectorOperation& operation = kernel.operations[instruction.target];
  CoreValues values{path, instruction};
  const Opening opening(kernel, path.machine, operation, values);
  set_pace(opening.latch, operation, run, path.machine);
  start(path, instruction, opening);
}

}  // namespace

[[gnu::flatten]] void begin_operation(Datapath& path, const Decoded& instruction) {
  const Decoded& run = (&instruction)[1];
  const FixedOperation* fixed = run.fixed_operation.get();
  // A witness must hear of each word that steers.
  if (fixed == nullptr || path.witness != nullptr || !fixed->holds(path.frame.at(0)))
    return open_and_start(path, instruction, run);
  start(path, instruction, fixed->opened);
  if (fixed->whole && path.running == 0 && fixed->whole->cycles <= path.until - path.time)
    OperationUnit(path, run, path.tile.latch(0)).run_whole(*fixed->whole);
}

/// Most calls find a microthread that still waits for a wavelet, so that case is kept short.
Tick run_operation(Datapath& path, const Decoded& instruction) {
  if (path.gates.is_blocked(path.running)) return not_by_waiting;
  Latch& latch = path.tile.latch(path.running);
  if (latch.way == Latch::Way::receive) {
    Queue& queue = path.gates.input(CoreValues::socket(latch.courses[1].place));
    const Tick ready = path.gates.data_ready(queue, queue.head());
    if (is_horizon(ready)) path.starved |= thread_bit(path.running);
    if (ready > path.time) return ready;
  }
  return OperationUnit(path, instruction, latch).run();
}

}  // namespace weft::fabric
