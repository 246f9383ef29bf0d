#include <numeric>

#include "support/assembly.hpp"
#include "support/dice.hpp"

namespace weft::test {
namespace {

namespace layout = vector_descriptor;

constexpr int arena_words = 1024;
constexpr int pass_task = 0;
constexpr int most_length = 24;

/// A pass starts some flows. Each calls for a task as it ends, and the last of those starts the
/// next.
class RandomOperations {
 public:
  RandomOperations(unsigned seed, int passes, int turn)
      : dice_(seed), code_(seed % 3 == 0 ? "wse2" : "wse3") {
    std::vector<float> values(arena_words / 2);
    for (float& value : values) value = static_cast<float>(dice_.between(-999, 999)) / 512;
    arena_ = code_.floats(values);
    code_.kernel.accesses.push_back({"id", literal(code_.machine.registers.column_id)});
    code_.emit(Op::read_register, sum_, {Operand::Kind::element, Type::u16, 0});
    code_.serve();
    const int entry = code_.handler([&] { emit_pass(turn); });
    code_.kernel.tasks[pass_task] = {.entry = entry, .active = true};

    const int join = code_.handler([&] {
      code_.emit(Op::subtract, owed_, owed_, literal(1));
      code_.emit(Op::equal, test_, owed_, literal(0));
      code_.emit(Op::less, other_test_, pass_, literal(passes));
      code_.emit(Op::bit_and, test_, test_, other_test_);
      code_.only_if(test_, [&] { code_.emit(Op::activate, {}, literal(pass_task)); });
    });
    for (int index = 1; index < tasks_; ++index) {
      Task& task = code_.kernel.tasks[index];
      task.urgent = dice_.one_in(4);
      task.entry = task.trigger != Task::Trigger::wavelet ? join : code_.handler([&] {
        code_.emit(Op::multiply_add, sum_, sum_, literal(3), task.argument);
      });
      if (task.trigger == Task::Trigger::wavelet) task.control_entry = join;
    }
  }

  Image image() {
    const int width = std::array{1, 2, 4}[dice_.between(0, 2)];
    return code_.image(width, std::array{1, 2, 6}[dice_.between(0, 2)]);
  }

 private:
  int length() { return dice_.between(1, most_length); }
  Type any_type() {
    return std::array{Type::f32, Type::f32, Type::f16, Type::i16, Type::u32}[dice_.between(0, 4)];
  }

  void emit_pass(int turn) {
    code_.emit(Op::add, pass_, pass_, literal(1));
    code_.emit(Op::multiply_add, sum_, sum_, literal(5), pass_);
    const VectorOperand spread = code_.memory(Type::u16, arena_ + dice_.between(300, 600), 40);
    code_.emit(Op::equal, test_, pass_, literal(turn));
    code_.emit(Op::multiply_add, Assembly::field(spread, layout::length), test_, literal(30),
               literal(40));
    code_.move(spread, {.type = Type::u16, .scalar = sum_});
    const int set_owed = code_.emit(Op::move, owed_, literal(0)) - 1;
    for (int flow = 0; flow < 3; ++flow) {
      while (dice_.one_in(2)) compute();
      const int choice = dice_.between(0, 6);
      choice == 0   ? through_fifo(flow)
      : choice == 1 ? to_task(flow)
      : choice == 2 ? until_control(flow)
                    : transfer(flow);
    }
    while (dice_.one_in(2)) compute();
    code_.kernel.code[set_owed].a = literal(tasks_ - 1);
  }

  /// Well within the arena, and of just so many elements: a source gives an operation its length.
  VectorOperand walk(Type type, int elements) {
    const int start = arena_ + 2 * dice_.between(200, 280);
    switch (dice_.between(0, 5)) {
      case 0: {
        const int row = std::gcd(elements, dice_.between(1, 9));
        const int rows = std::gcd(elements / row, 2);
        return code_.nest(type, start, {row, rows, elements / row / rows},
                          {dice_.between(1, 2), dice_.between(-3, 3), dice_.between(-3, 3)});
      }
      case 1: return code_.ring(type, start, dice_.between(1, 9), elements);
      case 2: return code_.memory(type, start, elements, dice_.between(-4, 4));
      default: return code_.memory(type, start, elements);
    }
  }

  VectorOperand source(Type type, int elements) {
    if (!dice_.one_in(4)) return walk(type, elements);
    return {.type = type,
            .scalar = {Operand::Kind::direct, type, arena_ + 2 * dice_.between(200, 300)}};
  }

  void compute() {
    const Op op = std::array{Op::move, Op::add, Op::multiply, Op::multiply_add,
                             Op::maximum}[dice_.between(0, 4)];
    const Type type = any_type();
    const int elements = 2 * length();
    VectorOperation operation{
        .op = op,
        .type = type,
        .destination = walk(dice_.one_in(5) ? any_type() : type, elements + dice_.between(0, 2)),
        .single = dice_.one_in(9)};
    if (operation.single) operation.destination = code_.ring(type, arena_, 2, 1);
    for (int i = 0; i < source_count(op); ++i) {
      operation.sources[i] = operation.single
                                 ? code_.ring(type, arena_ + 8, 2, 1)
                                 : source(dice_.one_in(9) ? any_type() : type, elements);
    }
    code_.operate(operation);
  }

  VectorOperation counted() {
    return {.microthread = literal(microthreads_++),
            .on_end = literal(action::activate | tasks_++),
            .asynchronous = true};
  }

  /// The sockets to send and to receive on.
  std::pair<int, int> way(int flow) {
    if (dice_.one_in(3)) return {flow, flow};
    const int even = first_linked_socket + 2 * (flow + (flow == 2 && dice_.one_in(2) ? 1 : 0));
    return {even, even + 1};
  }

  void transfer(int flow) {
    const auto [out, in] = way(flow);
    const Type type = any_type();
    const int elements = length();
    const Word flags = dice_.one_in(3) ? layout::packed : 0;
    VectorOperation receive = counted();
    receive.op = dice_.one_in(3) ? Op::add : Op::move;
    receive.type = type;
    receive.destination = walk(type, elements);
    receive.sources = {code_.input(type, in, elements, flags),
                       receive.op == Op::add ? source(type, elements) : VectorOperand{}};
    const bool is_held_back = dice_.one_in(4);
    const Operand runner = literal(max_tasks + receive.microthread.value);
    if (is_held_back) code_.emit(Op::block, {}, runner);
    code_.operate(receive);

    const Word extra = dice_.one_in(5)   ? layout::clears_first
                       : dice_.one_in(5) ? layout::advances_switch
                                         : 0;
    const bool overlaps = is_held_back || dice_.one_in(2);
    code_.move(code_.output(type, out, elements, flags | extra), source(type, elements),
               overlaps ? counted() : VectorOperation{});
    if (is_held_back) {
      compute();
      code_.emit(Op::unblock, {}, runner);
    }
    if (dice_.one_in(3)) {
      code_.emit(Op::read_queue, test_, literal(dice_.one_in(2) ? in : output_side + out));
      code_.emit(Op::multiply_add, sum_, sum_, literal(3), test_);
    }
    if (dice_.one_in(2) && !std::exchange(watches_, true)) {
      code_.emit(Op::watch_queue, {}, literal(dice_.one_in(4) ? in : output_side + out));
      code_.kernel.tasks[tasks_++].trigger = Task::Trigger::emptied;
    }
  }

  void through_fifo(int flow) {
    const auto [out, in] = way(flow);
    const Type type = any_type();
    const int elements = length();
    const int fifo = code_.add_fifo(dice_.between(2, 9), elements, elements,
                                    {.when_empty = VectorFifo::Shortage::wait});
    code_.move(code_.fifo(type, fifo), code_.input(type, in, elements), counted());
    code_.move(code_.output(type, out, elements), walk(type, elements), counted());
    code_.move(walk(type, elements), code_.fifo(type, fifo));
  }

  void send_and_close(int socket) {
    const int elements = dice_.between(1, 3);
    code_.move(code_.output(Type::u32, socket, elements), walk(Type::u32, elements));
    code_.move(code_.output(Type::u32, socket, 1, layout::control),
               {.type = Type::u32, .scalar = literal(1 << 16)});
  }

  void to_task(int flow) {
    const auto [out, in] = way(flow);
    code_.input(Type::u32, in, 0);
    code_.kernel.tasks[tasks_++] = {
        .trigger = Task::Trigger::wavelet, .socket = in, .argument = code_.variable()};
    send_and_close(out);
  }

  void until_control(int flow) {
    const auto [out, in] = way(flow);
    VectorOperation receive = counted();
    receive.drops_data = dice_.one_in(3);
    if (receive.drops_data) {
      code_.move({}, code_.input(Type::u32, in, 1), receive);
    } else {
      receive.on_control = literal(action::terminate);
      code_.move(walk(Type::u32, most_length), code_.input(Type::u32, in, most_length), receive);
    }
    send_and_close(out);
  }

  Dice dice_;
  Assembly code_;
  std::int32_t arena_ = 0;
  Operand pass_ = code_.variable();
  Operand owed_ = code_.variable();  ///< The tasks that this pass has yet to start.
  Operand sum_ = code_.variable();
  Operand test_ = code_.variable();
  Operand other_test_ = code_.variable();
  int tasks_ = pass_task + 1;
  int microthreads_ = 0;
  bool watches_ = false;
};

}  // namespace

Image random_operations(unsigned seed, int passes, int turn) {
  return RandomOperations(seed, passes, turn).image();
}

}  // namespace weft::test
