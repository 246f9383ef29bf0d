// Tasks and descriptors, in the forms that no Tungsten program can ask for.
#include <gmock/gmock.h>

#include "image/verifier.hpp"
#include "support/plain_stepper.hpp"
#include "support/toolchain.hpp"

namespace weft {
namespace {

using testing::ElementsAre;
using Kind = Operand::Kind;
using Trigger = Task::Trigger;

Operand literal(int value) { return {Kind::immediate, Type::i32, value}; }
Operand on_socket(int socket) { return {Kind::socket, Type::i32, socket}; }

/// One PE with two sockets looped back to it and a FIFO of two, whose code the test then writes.
class HandBuilt : public testing::Test {
 protected:
  Operand variable(const std::string& name, Kind kind = Kind::direct) const {
    return {kind, Type::i32, std::ranges::find(kernel.symbols, name, &Symbol::name)->address};
  }

  int emit(Op op, Operand to = {}, Operand a = {}, Operand b = {}, Operand c = {}) {
    kernel.code.push_back({.op = op,
                           .type = Type::i32,
                           .cycles = op == Op::end ? 0 : 1,
                           .destination = to,
                           .a = a,
                           .b = b,
                           .c = c});
    return static_cast<int>(kernel.code.size()) - 1;
  }

  /// Ends the main code with a wait for these tasks. Each appends its number to the digits of
  /// `log`.
  void serve(std::vector<Task> tasks) {
    const int wait = emit(Op::next_task, {}, literal((1 << tasks.size()) - 1));
    for (int number = 1; Task & task : tasks) {
      task.entry =
          emit(Op::multiply_add, variable("log"), variable("log"), literal(10), literal(number++));
      kernel.code[emit(Op::jump)].target = wait;
    }
    emit(Op::end);
    kernel.tasks = std::move(tasks);
  }

  void load_descriptor(const std::string& name, DescriptorShape shape, int array = 0) {
    const Bits head = descriptor_head(static_cast<int>(kernel.shapes.size()), array);
    kernel.shapes.push_back(std::move(shape));
    emit(Op::move, variable(name), literal(static_cast<int>(head)));
  }

  const engine::Outcome& run() {
    verify(image);
    EXPECT_EQ(test::differences_from_plain(image, {}, 1000), "");
    return outcome = engine::run(image, {});
  }

  int value_of(const std::string& name) const {
    return test::read_symbol(image, outcome, {}, name).front();
  }

  void SetUp() override { kernel.code.clear(); }

  Image image = test::build(
      {.layout = R"(let a = color() let b = color()
                    code(paint(paint(tile() a [C>C]) b [C>C]) 'main [a:a b:b]))",
       .files = {
           {"main.w", R"(i32 socket a, b; i32 log, got, d[2], e[2], v[4] = {3, 5, 7, 9}, store[2];
                               i32 fifo f = {.mem = store};
                               a[] <- 1; b[] <- 1; f[] <- 1; got = a[]; got = b[]; got = f[];)"}}});
  Kernel& kernel = image.kernels[0];
  engine::Outcome outcome;
};

TEST_F(HandBuilt, StartsTheFirstTaskThatIsActiveAndNotBlocked) {
  emit(Op::activate, {}, literal(2));
  emit(Op::activate, {}, literal(2));  // Being active is a bit, and no count.
  serve({{.active = true, .blocked = true}, {.active = true}, {}, {}});
  EXPECT_EQ(run().ending, engine::Ending::finished);
  EXPECT_EQ(value_of("log"), 23);
  EXPECT_EQ(outcome.snapshot.at({}).threads.at(0).activity, Activity::rest);
}

TEST_F(HandBuilt, BlocksAndUnblocksATask) {
  emit(Op::unblock, {}, literal(0));
  emit(Op::block, {}, literal(1));
  serve({{.active = true, .blocked = true}, {.active = true}});
  run();
  EXPECT_EQ(value_of("log"), 1);
}

TEST_F(HandBuilt, FaultsOnATaskThatIsNotThere) {
  emit(Op::activate, {}, literal(1));
  serve({{}});
  EXPECT_EQ(run().fault.value().kind, Fault::Kind::index);
}

TEST_F(HandBuilt, LetsAWaveletThatArrivesJustInTimeGoBeforeAnActiveTask) {
  const auto order_after = [&](int idle_cycles) {
    kernel.code.clear();
    emit(Op::move, on_socket(0), literal(42));
    kernel.code[emit(Op::activate, {}, literal(1))].cycles = idle_cycles;
    serve({{.trigger = Trigger::wavelet, .socket = 0, .argument = variable("got")}, {}});
    run();
    EXPECT_EQ(value_of("got"), 42);
    return value_of("log");
  };
  // The wavelet is back two ramps after its turn.
  const int two_ramps = 2 * image.machine.ramp.latency;
  EXPECT_EQ(order_after(two_ramps - 1), 21);
  EXPECT_EQ(order_after(two_ramps), 12);
}

TEST_F(HandBuilt, LeavesTheWaveletOfABlockedTaskInItsQueue) {
  emit(Op::move, on_socket(0), literal(1));
  emit(Op::move, on_socket(1), literal(2));
  serve({{.trigger = Trigger::wavelet, .socket = 0, .blocked = true},
         {.trigger = Trigger::wavelet, .socket = 1}});
  EXPECT_EQ(run().ending, engine::Ending::finished);
  EXPECT_EQ(value_of("log"), 2);
  EXPECT_EQ(outcome.snapshot.at({}).buffers.size(), 1);
}

TEST_F(HandBuilt, LetsOneThreadActivateTheTaskOfAnother) {
  kernel.code[emit(Op::spend)].cycles = 20;
  emit(Op::activate, {}, literal(0));
  emit(Op::end);
  kernel.threads = 2;
  kernel.thread_entries = {3};
  serve({{}});
  EXPECT_EQ(run().cycles, 20 + 1 + 3);
  EXPECT_EQ(value_of("log"), 1);
}

TEST_F(HandBuilt, SendsAndReceivesThroughWhateverADescriptorNames) {
  for (const Operand channel : {on_socket(1), Operand{Kind::fifo, Type::i32, 0}}) {
    kernel.code.clear();
    load_descriptor("d", {.channel = channel});
    const Operand d = variable("d", Kind::descriptor);
    emit(Op::move, d, literal(10));
    emit(Op::move, d, literal(3));
    emit(Op::subtract, variable("got"), d, d);
    emit(Op::end);
    EXPECT_EQ(run().ending, engine::Ending::finished);
    EXPECT_EQ(value_of("got"), 7);
  }
}

TEST_F(HandBuilt, WaitsUntilBothSourcesThatNameOneFifoHaveAValue) {
  load_descriptor("d", {.channel = {Kind::fifo, Type::i32, 0}});
  const Operand d = variable("d", Kind::descriptor);
  emit(Op::move, d, literal(10));
  emit(Op::subtract, variable("got"), d, d);
  emit(Op::end);
  EXPECT_EQ(run().ending, engine::Ending::deadlock);
}

TEST_F(HandBuilt, WalksBackwardsAndStopsAtTheEdgeOfItsArray) {
  load_descriptor("d",
                  {.name = "v", .type = Type::i32, .elements = 4, .first = 4, .levels = {{1, -4}}},
                  variable("v").value);
  const Operand d = variable("d", Kind::descriptor);
  emit(Op::subtract, variable("got"), d, d);
  emit(Op::move, variable("log"), d);
  emit(Op::end);
  const Fault fault = run().fault.value();
  EXPECT_EQ(value_of("got"), 7 - 3);
  EXPECT_THAT((std::array{fault.value, fault.bound}), ElementsAre(-2, 4));

  kernel.lenient = true;
  EXPECT_EQ(run().ending, engine::Ending::finished);
  EXPECT_THAT(outcome.excused, ElementsAre(fault));
}

TEST_F(HandBuilt, FaultsOnADescriptorThatNamesNothingOrASocketWithNoQueue) {
  emit(Op::move, variable("got"), variable("e", Kind::descriptor));
  emit(Op::end);
  EXPECT_EQ(run().fault.value().kind, Fault::Kind::descriptor);

  kernel.code.clear();
  kernel.sockets[0].input.reset();
  load_descriptor("e", {.name = "a", .channel = on_socket(0)});
  emit(Op::move, variable("got"), variable("e", Kind::descriptor));
  emit(Op::end);
  EXPECT_EQ(run().fault.value().text, "a");
}

}  // namespace
}  // namespace weft
