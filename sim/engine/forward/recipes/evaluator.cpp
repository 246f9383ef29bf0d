#include "engine/forward/recipes/evaluator.hpp"

#include <algorithm>
#include <map>

#include "base/distinct.hpp"
#include "engine/forward/recipes/storage.hpp"
#include "engine/forward/record/recording.hpp"
#include "engine/forward/trace.hpp"
#include "fabric/core/operation_rule.hpp"
#include "fabric/plan/loop_nest.hpp"
#include "image/registers.hpp"

namespace weft::engine::forward {
namespace {

/// It follows the core's general rules, less all that concerns time. The trace gives it the values
/// of the steering variables, which it keeps in a frame of real words, so that the core's own code
/// can work out the addresses. For each such value it adds a guard, unless it is a constant anyway.
class Evaluator {
 public:
  Evaluator(std::string_view trace, const Kernel& kernel, const Steering& steering,
            Workshop& workshop)
      : trace_(trace),
        kernel_(kernel),
        steering_(steering),
        workshop_(workshop),
        graph_(workshop.graph),
        storage_(kernel, graph_),
        known_words_(kernel.registers.size() + kernel.memory.size()),
        known_(known_words_.data() + kernel.registers.size(), kernel) {
    effect_.sends.resize(kernel.sockets.size());
    effect_.receives.resize(kernel.sockets.size() + 1);
  }

  std::pair<Effect, Transfers> run() && {
    while (!trace_.is_done()) {
      const Bits pc = trace_.next();
      for (const Operand& variable : steering_.variables[pc]) {
        const Bits value = trace_.next();
        pin(Door::steering, read(variable), value);
        known_.write(variable, value);
      }
      const Instruction& instruction = kernel_.code[pc];
      instruction.vector >= 0 ? run_vector(instruction, steering_.variables[pc])
                              : run_scalar(instruction);
      count_work();
    }
    if (workshop_.purpose == Purpose::other_pes) storage_.read_all_written();
    // A load may add to the list, but only a cell that is on it already.
    for (const NodeId cell : std::vector(storage_.cells_read())) {
      const auto address = static_cast<std::int32_t>(graph_[cell].arguments[0]);
      effect_.variables.emplace_back(cell, storage_.load(address, Type::raw));
    }
    sort_distinct(effect_.variables);
    sort_distinct(effect_.guards);
    sort_distinct(effect_.shapes);
    pay_for_nodes();
    return {std::move(effect_), std::move(transfers_)};
  }

 private:
  void count_work() {
    if (++work_ % 4096 == 0) pay_for_nodes();
  }
  void pay_for_nodes() {
    workshop_.budget.take((graph_.size() - std::exchange(nodes_paid_, graph_.size())) *
                          Graph::node_bytes);
    workshop_.budget.check();
  }

  // Guards.

  void expect_zero(Door door, NodeId node) {
    if (!graph_.is_constant(node) && workshop_.trial.unguarded != door)
      effect_.guards.push_back(node);
  }
  void expect(Door door, NodeId condition, bool holds) {
    expect_zero(door, holds ? graph_.apply(Op::equal, Type::u32, condition, 0) : condition);
  }
  void expect_same(Door door, NodeId one, NodeId other) {
    expect_zero(door, graph_.apply(Op::bit_xor, Type::u32, one, other));
  }
  void pin(Door door, NodeId node, Bits value) {
    if (!graph_.is_constant(node)) expect_same(door, node, graph_.constant(value));
  }

  // Instructions.

  void run_scalar(const Instruction& instruction) {
    const Operand& destination = instruction.destination;
    if (is_arithmetic(instruction.op)) return run_element(instruction);
    switch (instruction.op) {
      case Op::read_register:
      case Op::write_register: return write(destination, read(instruction.a));
      case Op::send_control:
      case Op::flip:
      case Op::activate:
      case Op::block:
      case Op::unblock:
      case Op::watch_queue: return pin(Door::signal, read(instruction.a), trace_.next());
      case Op::set_urgent:
        pin(Door::signal, read(instruction.a), trace_.next());
        return pin(Door::signal, read(instruction.b), trace_.next());
      case Op::read_queue:
        pin(Door::signal, read(instruction.a), trace_.next());
        return write(destination, graph_.constant(trace_.next()));
      case Op::jump_through: return pin(Door::branch, read(instruction.a), trace_.next());
      case Op::begin_operation: return begin_operation(kernel_.operations[instruction.target]);
      case Op::run_operation: return run_operation(kernel_.operations[instruction.target]);
      case Op::jump_if_zero: return expect(Door::branch, read(instruction.a), trace_.next() == 0);
      case Op::enter_range: return run_range(instruction, read(instruction.a));
      case Op::step_range:
        return run_range(instruction, graph_.apply(Op::add, Type::i32,
                                                   storage_.load(destination.value, Type::i32),
                                                   graph_.constant(1)));
      case Op::next_task: return start_task(kernel_.tasks[trace_.next()]);
      case Op::begin_phase:
      case Op::end_phase: return mark_phase(instruction);
      case Op::assert_nonzero: return expect(Door::assertion, read(instruction.a), true);
      case Op::print: throw Refusal{Obstacle::prints};
      default: throw std::logic_error("an instruction with values has not declared its doors");
    }
  }

  void run_element(const Instruction& instruction) {
    const std::array in{read(instruction.a), read(instruction.b), read(instruction.c)};
    write(instruction.destination, apply(instruction.op, instruction.type, in[0], in[1], in[2]));
  }

  NodeId apply(Op op, Type type, NodeId a, NodeId b, NodeId c) {
    if (divides_by_zero(op, type, 0)) expect(Door::divisor, graph_.wrap(type, b), true);
    return graph_.apply(op, type, a, b, c);
  }

  void run_range(const Instruction& range, NodeId index) {
    storage_.store(range.destination.value, Type::i32, index);
    const NodeId is_within = range.b.kind == Operand::Kind::none
                                 ? graph_.constant(1)
                                 : graph_.apply(Op::less, Type::i32, index, read(range.b));
    const bool jumped = trace_.next() != 0;
    expect(Door::branch, is_within, jumped == (range.op == Op::step_range));
  }

  void start_task(const Task& task) {
    if (task.trigger == Task::Trigger::activation) return;
    const NodeId payload =
        task.trigger == Task::Trigger::emptied
            ? graph_.constant(trace_.next())
            : receive(task.trigger == Task::Trigger::wavelet ? task.socket
                                                             : kernel_.sockets.size());
    if (task.argument.kind == Operand::Kind::direct) write(task.argument, payload);
  }

  /// A phase is as long as it was, unless it began in an earlier period and at another point of it.
  void mark_phase(const Instruction& mark) {
    const std::uint32_t reading = readings_++;
    for (const Node::Part part : {Node::low, Node::high}) {
      const std::int32_t address = mark.a.value + 2 * part;
      if (mark.op == Op::begin_phase) {
        storage_.store(address, Type::raw, part_of(reading, part));
      } else if (const NodeId began = storage_.load(address, Type::raw);
                 graph_[began].kind != Node::Kind::reading) {
        expect_same(Door::phase, began, part_of(reading, part));
      }
    }
  }

  void run_vector(const Instruction& instruction, std::span<const Operand> steering) {
    const auto resumption = static_cast<Resumption>(trace_.next());
    const Bits first = trace_.next();
    const Bits count = trace_.next();
    const fabric::LoopNest nest = resolve(instruction, known_, workshop_.machine.core.banks);
    if (nest.empty) return;
    steers_vector_ = steering;
    if (nest.endless) {
      run_endless(instruction, nest, resumption == Resumption::start, count);
    } else {
      if (resumption == Resumption::indices) {
        for_each_index(nest, first, [&](std::int32_t address, Bits index) {
          pin(Door::steering, storage_.load(address, Type::i32), index);
        });
      }
      for (Bits done = first;; ++done, count_work()) {
        for_each_index(nest, done, [&](std::int32_t address, Bits index) {
          fabric::store(known_.at(address), Type::i32, index);
          if (!nest.safe || done == first + count) publish(address);
        });
        if (done == first + count) break;
        run_element(instruction);
      }
    }
    steers_vector_ = {};
  }

  /// Visits the register of each range, with its index after so many elements.
  static void for_each_index(const fabric::LoopNest& nest, std::int64_t done, const auto& visit) {
    for (int range = 0; range < nest.depth; done /= nest.extent(range++))
      visit(nest.index_registers[range],
            static_cast<Bits>(nest.low[range] + done % nest.extent(range)));
  }

  /// Its index never repeats, so it must be a value that steers nothing.
  void run_endless(const Instruction& instruction, const fabric::LoopNest& nest, bool starts,
                   Bits count) {
    if (!nest.safe) throw Refusal{Obstacle::endless_index};
    const std::int32_t address = nest.index_registers[0];
    fabric::store(known_.at(address), Type::i32, nest.low[0]);
    const NodeId index = starts ? graph_.constant(nest.low[0]) : storage_.load(address, Type::i32);
    storage_.store(address, Type::i32,
                   graph_.apply(Op::add, Type::i32, index, graph_.constant(count)));
    for (Bits done = 0; done < count; ++done, count_work()) run_element(instruction);
  }

  // Vector operations.

  /// The `Values` of operation_rule.hpp, as nodes.
  struct Nodes {
    Evaluator& self;

    static Operand socket(int number) { return {Operand::Kind::socket, Type::raw, number}; }
    NodeId constant(Bits bits) const { return self.graph_.constant(bits); }
    NodeId apply(Op op, Type type, NodeId a, NodeId b = 0, NodeId c = 0) const {
      return self.apply(op, type, a, b, c);
    }
    NodeId load(std::int32_t address, Type type) const { return self.storage_.load(address, type); }
    void store(std::int32_t address, Type type, NodeId value) const {
      self.store(address, type, value);
    }
    NodeId read(std::int32_t address, Type type) const { return load(address, type); }
    void write(std::int32_t address, Type type, NodeId value) const { store(address, type, value); }
    NodeId receive(int from) const { return self.receive(from); }
    void send(int to, NodeId value) const { self.write(socket(to), value); }
    void send_control(int /*to*/, Bits /*payload*/) const {}
    bool next_is_control(int /*from*/) const { return self.trace_.next() != 0; }
    Bits steer(NodeId value) const {
      const Bits bits = self.trace_.next();
      self.pin(Door::steering, value, bits);
      return bits;
    }
  };

  void begin_operation(const VectorOperation& operation) {
    Nodes nodes{*this};
    const fabric::Opening opening(kernel_, workshop_.machine, operation, nodes);
    const auto thread = static_cast<int>(trace_.next());
    fabric::latch_scalars(kernel_, operation, thread, nodes);
    const std::span bytes = opening.latch.as_bytes();
    std::ranges::copy(bytes, reinterpret_cast<unsigned char*>(&latches_[thread]));
  }

  void run_operation(const VectorOperation& operation) {
    const auto thread = static_cast<int>(trace_.next());
    fabric::LooseLatch& loose = latches_[thread];
    const Bits bytes = trace_.next();
    for (unsigned char& byte : std::span(reinterpret_cast<unsigned char*>(&loose), bytes))
      byte = trace_.next();
    const Bits steps = trace_.next();
    fabric::Stop stop{static_cast<fabric::Stop::Cause>(trace_.next())};
    if (stop.cause != fabric::Stop::Cause::none) stop.operand = trace_.next();

    Nodes nodes{*this};
    const fabric::Elements elements(kernel_, operation, loose.latch, thread, nodes);
    for (Bits step = 0; step < steps; ++step, count_work()) elements.step();
    if (stop.cause != fabric::Stop::Cause::none) elements.finish(stop);
  }

  // Operands.

  NodeId read(const Operand& source) {
    switch (source.kind) {
      case Operand::Kind::none:
      case Operand::Kind::immediate: return graph_.constant(source.value);
      case Operand::Kind::direct: return storage_.load(source.value, source.type);
      case Operand::Kind::element: {
        const fabric::Place place = known_.locate(kernel_.accesses[source.value]);
        if (place.broken != nullptr) return 0;
        return known_.holds(place.address, source.type)
                   ? storage_.load(place.address, source.type)
                   : read_registers(place.address, source.type);
      }
      case Operand::Kind::socket: return graph_.wrap(source.type, receive(source.value));
      case Operand::Kind::fifo: {
        const Fifo& fifo = kernel_.fifos[source.value];
        const NodeId head = storage_.load(known_.fifo_element(fifo, 0), fifo.type);
        known_.pop(fifo);
        publish_counters(fifo);
        return graph_.wrap(source.type, head);
      }
      case Operand::Kind::descriptor: break;
    }
    const DescriptorShape& shape = *known_.shape_of(source.value);
    if (shape.channel.is_channel())
      return read({shape.channel.kind, source.type, shape.channel.value});
    const std::optional<std::int64_t> address = step(source.value, shape);
    const Type bits = words_of(shape.type) == 1 ? Type::u16 : Type::raw;
    return address ? graph_.wrap(source.type, storage_.load(*address, bits)) : 0;
  }

  void write(const Operand& to, NodeId value) {
    switch (to.kind) {
      case Operand::Kind::none:
      case Operand::Kind::immediate: return;
      case Operand::Kind::direct: return store(to.value, to.type, value);
      case Operand::Kind::element: {
        const fabric::Place place = known_.locate(kernel_.accesses[to.value]);
        if (place.broken != nullptr) return;
        if (known_.holds(place.address, to.type)) return store(place.address, to.type, value);
        for (int i = 0; i < words_of(to.type); ++i)
          pin(Door::signal, graph_.wrap(Type::u16, storage_.word_of(value, i)), trace_.next());
        return;
      }
      case Operand::Kind::socket:
        transfers_.sends.push_back(to.value);
        return effect_.sends[to.value].push_back(
            words_of(to.type) == 1 ? graph_.wrap(Type::u16, value) : value);
      case Operand::Kind::fifo: {
        const Fifo& fifo = kernel_.fifos[to.value];
        store(known_.fifo_element(fifo, known_.fifo_size(fifo)), fifo.type, value);
        known_.push(fifo, 0);
        return publish_counters(fifo);
      }
      case Operand::Kind::descriptor: break;
    }
    const DescriptorShape& shape = *known_.shape_of(to.value);
    if (shape.channel.is_channel())
      return write({shape.channel.kind, to.type, shape.channel.value}, value);
    if (const std::optional<std::int64_t> address = step(to.value, shape))
      store(*address, shape.type, value);
  }

  void store(std::int64_t address, Type type, NodeId value) {
    const std::int64_t end = address + words_of(type);
    for (const Operand& variable : steers_vector_) {
      if (variable.value < end && address < variable.value + words_of(variable.type))
        throw Refusal{Obstacle::race};
    }
    const auto descriptor = std::ranges::lower_bound(steering_.descriptors, address);
    if (descriptor != steering_.descriptors.end() && *descriptor < end)
      effect_.shapes.push_back(value);
    storage_.store(address, type, value);
  }

  /// The core's own code has changed the two known words at this address.
  void publish(std::int32_t address) {
    storage_.store(address, Type::raw,
                   graph_.constant(fabric::load(known_.at(address), Type::raw)));
  }
  void publish_counters(const Fifo& fifo) {
    publish(fifo.counters);
    publish(fifo.counters + 2);
  }

  /// Nothing if the walk has left its array, which a lenient kernel may do.
  std::optional<std::int64_t> step(std::int32_t descriptor, const DescriptorShape& shape) {
    const std::int64_t offset = known_.step(descriptor, shape);
    publish(descriptor + descriptor_place_word);
    if (!shape.is_in_array(offset)) return std::nullopt;
    return *known_.at(descriptor + descriptor_array_word) + offset;
  }

  NodeId receive(std::uint32_t socket) {
    transfers_.receives.push_back(socket);
    return graph_.leaf(Node::Kind::received, socket, effect_.receives[socket]++);
  }

  // Readings.

  NodeId read_registers(std::int64_t address, Type type) {
    const auto read_word = [&](const Register& which) {
      const std::uint32_t reading = readings_++;
      if (which.kind == Register::Kind::counter)
        return storage_.word_of(part_of(reading, which.word < 2 ? Node::low : Node::high),
                                which.word % 2);
      const NodeId fixed = graph_.leaf(Node::Kind::reading, reading, Node::low);
      return effect_.variables.emplace_back(fixed, fixed).first;
    };
    const NodeId low = read_word(register_at(workshop_.machine, address).value());
    if (words_of(type) == 1) return graph_.wrap(type, low);
    return storage_.join(low, read_word(register_at(workshop_.machine, address + 1).value()));
  }

  /// A reading of a clock is a variable of 64 bits, to which each period adds its step.
  NodeId part_of(std::uint32_t reading, Node::Part part) {
    const NodeId low = graph_.leaf(Node::Kind::reading, reading, Node::low);
    const NodeId step = graph_.leaf(Node::Kind::reading, reading, Node::step);
    const NodeId sum = graph_.apply(Op::add, Type::u32, low, step);
    effect_.variables.insert(effect_.variables.end(), {{low, sum}, {step, step}});
    if (part == Node::low) return low;
    const NodeId high = graph_.leaf(Node::Kind::reading, reading, Node::high);
    const NodeId carry = graph_.apply(Op::less, Type::u32, sum, low);
    return effect_.variables.emplace_back(high, graph_.apply(Op::add, Type::u32, high, carry))
        .first;
  }

  TraceReader trace_;
  const Kernel& kernel_;
  const Steering& steering_;
  Workshop& workshop_;
  Graph& graph_;
  Storage storage_;
  std::vector<Word> known_words_;
  fabric::Frame known_;
  std::span<const Operand> steers_vector_;     ///< While a vector instruction runs.
  std::map<int, fabric::LooseLatch> latches_;  ///< By thread.
  Effect effect_;
  Transfers transfers_;
  std::uint32_t readings_ = 0;
  std::uint32_t nodes_paid_ = graph_.size();
  std::int64_t work_ = 0;
};

}  // namespace

std::pair<Effect, Transfers> evaluate(std::string_view trace, const Kernel& kernel,
                                      const Steering& steering, Workshop& workshop) {
  return Evaluator(trace, kernel, steering, workshop).run();
}

}  // namespace weft::engine::forward
