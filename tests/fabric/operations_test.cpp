// Vector operations, and the tasks, calls and route fields that go with them.
#include <gmock/gmock.h>

#include <set>

#include "analysis/explain.hpp"
#include "image/arithmetic.hpp"
#include "languages/tungsten/listing.hpp"
#include "machine/keys.hpp"
#include "support/assembly.hpp"
#include "support/full_run.hpp"
#include "support/plain_stepper.hpp"

namespace weft {
namespace {

namespace layout = vector_descriptor;
using engine::Ending;
using test::Assembly;
using test::literal;
using testing::ElementsAre;
using testing::HasSubstr;
using Shortage = VectorFifo::Shortage;
using enum Type;

VectorOperand scalar(Type type, Bits bits) {
  return {.type = type, .scalar = {Operand::Kind::immediate, type, static_cast<int>(bits)}};
}
VectorOperation in_background(Word on_end = 0) {
  return {.on_end = literal(on_end), .asynchronous = true};
}

class Operations : public testing::Test, protected Assembly {
 protected:
  Ending run(const std::function<void(Image&)>& change = [](Image&) {}) {
    outcome = {};
    linked = image();
    change(linked);
    EXPECT_EQ(test::differences_from_plain(linked, {}, 5000), "");
    return (outcome = engine::run(linked, {})).ending;
  }

  Diagnostic first_report() {
    run();
    return analysis::explain(linked, {}, outcome).at(0);
  }

  std::vector<Word> words_at(int address, int count) const {
    return test::words_at(outcome, address, count);
  }
  std::vector<float> floats_at(int address, int count) const {
    return test::floats_at(outcome, address, count);
  }
  int value_of(const Operand& variable) const { return words_at(variable.value, 1)[0]; }

  /// Code for a task, which appends a digit to `log`.
  int logs(int digit) {
    return handler([&] { emit(Op::multiply_add, log, log, literal(10), literal(digit)); });
  }
  void dawdle() { move(memory(u16, words({0}), 400, 0), scalar(u16, 0)); }
  void send(int socket, Bits payload, Word flags = 0) {
    move(output(u32, socket, 1, flags), scalar(u32, payload));
  }

  Operand log = variable();
  std::int32_t counting = words({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
  std::int32_t blank = words(std::vector<Word>(24));
  Image linked;
  engine::Outcome outcome;
};

TEST_F(Operations, TakeTheirLengthFromTheFirstSourceWhichIsTheAddend) {
  const int a = floats({1, 2, 3, 4, 5, 6});
  operate(
      {.op = Op::multiply_add,
       .type = f32,
       .destination = memory(f32, blank, 2),
       .sources = {memory(f32, a + 10, 1, -2), scalar(f32, float_result(10)), memory(f32, a, 3)}});
  run();
  EXPECT_THAT(floats_at(blank, 4), ElementsAre(61, 42, 23, 0));
  EXPECT_EQ(outcome.counts.all,
            (fabric::EventCounts{.flops = 6, .memory_reads = 6, .memory_writes = 3}));
}

TEST_F(Operations, WalkNestsAndRingsAndKeepTheirPlaces) {
  const VectorOperand to = memory(u16, blank, 7, 1, layout::keeps_place);
  const VectorOperand square = nest(u16, counting, {2, 2}, {1, 2}, layout::keeps_place);
  const VectorOperand round = ring(u16, counting, 3, 4, layout::keeps_place);
  for (const VectorOperand& from : {square, square, round, round}) move(to, from);
  run();
  EXPECT_THAT(words_at(blank, 17),
              ElementsAre(1, 2, 4, 5, 7, 8, 10, 11, 1, 2, 3, 1, 2, 3, 1, 2, 0));
}

TEST_F(Operations, StepThroughANestOneElementAtATime) {
  const VectorOperand to = memory(u16, blank, 9);
  const VectorOperand from = nest(u16, counting, {2, 3}, {1, 3});
  for (int i = 0; i < 5; ++i) move(to, from, {.single = true});
  run();
  EXPECT_THAT(words_at(blank, 6), ElementsAre(1, 2, 5, 6, 9, 0));
}

TEST_F(Operations, AddTheirIndexToAddressesAndSendItInWavelets) {
  move(output(u16, 0, 2, layout::indexed), memory(u16, counting, 2, 1, layout::indexed),
       {.index = literal(3)});
  move(memory(u32, blank, 2), input(u32, 0, 2));
  run();
  EXPECT_THAT(words_at(blank, 4), ElementsAre(4, 3, 5, 3));
}

TEST_F(Operations, ConvertByValueToTheNearest) {
  const int reals = floats({0.5, 1.5, -2.75, 2049});
  move(memory(i16, blank, 4), memory(f32, reals, 4));
  move(memory(f16, blank + 4, 4), memory(f32, reals, 4));
  operate({.op = Op::add,
           .type = f32,
           .destination = memory(f32, blank + 8, 4),
           .sources = {memory(i16, blank, 4), memory(f16, blank + 4, 4)}});
  run();
  EXPECT_THAT(floats_at(blank + 8, 4), ElementsAre(0.5, 3.5, -5.75, 2049 + 2048));
}

TEST_F(Operations, PackTwoElementsInAWaveletAndClearWhatTheySent) {
  move(output(u16, 0, 5, layout::packed | layout::clears_first), memory(u16, counting, 5));
  move(memory(u32, blank, 1), input(u32, 0, 1));
  move(memory(u16, blank + 4, 3), input(u16, 0, 3, layout::packed));
  EXPECT_EQ(run(), Ending::finished);
  EXPECT_THAT(words_at(blank, 8), ElementsAre(1, 2, 0, 0, 3, 4, 5, 0));
  EXPECT_THAT(words_at(counting, 6), ElementsAre(0, 0, 0, 0, 0, 6));
  EXPECT_EQ(outcome.counts.all.ramp_wavelets, 6);
}

TEST_F(Operations, LatchTheirOperandsAndActivateATaskAsTheyEnd) {
  const Operand addend = variable(100);
  const VectorOperand to = memory(u16, blank, 3);
  VectorOperation receive = in_background(action::activate | 5);
  receive.op = Op::add;
  receive.type = u16;
  receive.destination = to;
  receive.sources = {input(u16, 1, 3), {.type = u16, .scalar = addend}};
  operate(receive);
  emit(Op::move, addend, literal(0));
  emit(Op::move, field(to, layout::length), literal(1));
  move(output(u16, 1, 3), memory(u16, counting, 3));
  serve();
  kernel.tasks[5].entry = logs(5);
  EXPECT_EQ(run(), Ending::finished);
  EXPECT_THAT(words_at(blank, 4), ElementsAre(101, 102, 103, 0));
  EXPECT_EQ(value_of(log), 5);
}

TEST_F(Operations, TakeTheActionAndTheMicrothreadOfAnAsynchronousDescriptor) {
  const VectorOperand from = input(u32, 1, 1, layout::asynchronous);
  kernel.memory[from.descriptor + layout::microthread] = 6;
  kernel.memory[from.descriptor + layout::on_end] = action::unblock | 2;
  kernel.blocked_microthreads = 1 << 6;
  move(memory(u32, blank, 1), from, {.on_end = literal(action::activate | 3)});
  send(1, 7);
  serve();
  kernel.tasks[2] = {.entry = logs(2), .active = true, .blocked = true};
  kernel.tasks[3].entry = logs(3);
  kernel.tasks[4].entry = handler([&] { emit(Op::unblock, {}, literal(max_tasks + 6)); });
  EXPECT_EQ(run(), Ending::finished);
  EXPECT_EQ(value_of(log), 0);
  EXPECT_EQ(outcome.snapshot.at({}).threads.at(1).microthread, 6);
  kernel.tasks[4].active = true;
  run();
  EXPECT_EQ(value_of(log), 2);
}

TEST_F(Operations, FaultOnAMicrothreadThatIsStillAtWork) {
  const int first = move(memory(u32, blank, 1), input(u32, 3, 1), in_background());
  const int second = move(output(u32, 3, 1), scalar(u32, 1), in_background());
  const Diagnostic report = first_report();
  EXPECT_EQ(report.code, "microthread-in-use");
  EXPECT_THAT(report.message, HasSubstr("microthread 3"));
  EXPECT_EQ(report.span.line(), second - 1);
  EXPECT_EQ(report.notes.at(0).span.line(), first);

  kernel.operations[1].microthread = literal(machine.core.microthreads);
  EXPECT_EQ(first_report().code, "no-free-microthread");
  kernel.operations[1].microthread = literal(machine.core.microthreads - 1);
  EXPECT_EQ(run(), Ending::finished);
}

TEST_F(Operations, SayWhatIsWrongWithADescriptor) {
  const VectorOperand to = output(u16, 0, 1);
  const VectorOperand from = memory(u16, counting, 1);
  move(to, from);
  const auto with = [&](const VectorOperand& operand, int word, int value) {
    const Word before = std::exchange(kernel.memory[operand.descriptor + word], value);
    const std::string message = first_report().message;
    kernel.memory[operand.descriptor + word] = before;
    return message;
  };
  EXPECT_THAT(with(from, layout::form, 0), HasSubstr("first source of `op` names nothing"));
  EXPECT_THAT(with(from, layout::form, int(layout::Kind::nest)), HasSubstr("names nothing"));
  EXPECT_THAT(with(to, layout::form, int(layout::Kind::fifo)), HasSubstr("names nothing"));
  EXPECT_THAT(with(to, layout::form, int(layout::Kind::input)), HasSubstr("is an input"));
  EXPECT_THAT(with(from, layout::address, 9), HasSubstr("odd byte address 0x9"));
  EXPECT_THAT(with(to, layout::color, 1), HasSubstr("color 1, for which this PE has no output"));
  EXPECT_THAT(with(to, layout::color, 999), HasSubstr("color 999"));
  EXPECT_THAT(with(to, layout::color, layout::unnamed),
              HasSubstr("output queue 0, which is bound"));
  kernel.memory[kernel.queue_colors + max_queues] = 0;
  EXPECT_THAT(with(to, layout::color, layout::unnamed), HasSubstr("1 wavelet"));
}

TEST_F(Operations, StopAtTheEndOfMemoryUnlessLenient) {
  const VectorOperand to = memory(u16, blank, 3);
  const VectorOperand from = memory(u16, 0, 2);
  kernel.memory[from.descriptor + layout::address] = 2 * words({8, 9});
  move(to, from);
  EXPECT_EQ(run(), Ending::finished);
  kernel.memory[from.descriptor + layout::length] = 3;
  EXPECT_EQ(first_report().code, "address-out-of-bounds");
  kernel.lenient = true;
  EXPECT_EQ(run(), Ending::finished);
  EXPECT_EQ(outcome.excused.size(), 1);
  EXPECT_THAT(words_at(blank, 3), ElementsAre(8, 9, 0));
}

TEST_F(Operations, SayHowFarTheyGotInAHang) {
  move(memory(u16, blank, 5), input(u16, 2, 5), in_background());
  move(output(u16, 2, 3), memory(u16, counting, 3));
  serve();
  const Diagnostic report = first_report();
  EXPECT_EQ(outcome.ending, Ending::deadlock);
  std::string text = report.message;
  for (const auto& note : report.notes) text += note.message;
  EXPECT_THAT(text, HasSubstr("to receive on socket `2` (color 2): 3 of 5 wavelets received"));
}

TEST_F(Operations, EndAtAControlWaveletOnlyIfAskedTo) {
  VectorOperation receive = in_background(action::activate | 1);
  move(memory(u16, blank, 3), input(u16, 0, 3), receive);
  send(0, 4);
  send(0, 8, layout::control);
  send(0, 6);
  serve();
  kernel.tasks[1].entry = logs(1);
  kernel.tasks[2].entry = logs(2);
  const auto with = [&](Word on_control) {
    kernel.operations[0].on_control = literal(on_control);
    run();
    return std::pair(value_of(log), words_at(blank, 3));
  };
  EXPECT_THAT(with(0), testing::Pair(1, ElementsAre(4, 8, 6)));
  EXPECT_THAT(with(action::terminate), testing::Pair(1, ElementsAre(4, 0, 0)));
  EXPECT_THAT(with(action::activate | 2), testing::Pair(2, ElementsAre(4, 0, 0)));
  EXPECT_EQ(outcome.snapshot.at({}).buffers.at(0).count, 1);
}

TEST_F(Operations, DropDataUntilEnoughControlWaveletsHaveCome) {
  for (const Word flags : {Word{0}, layout::control, Word{0}, layout::control}) send(0, 0, flags);
  send(0, 7);
  move({}, input(u32, 0, 2), {.drops_data = true});
  move(memory(u16, blank, 1), input(u16, 0, 1));
  run();
  EXPECT_THAT(words_at(blank, 1), ElementsAre(7));
}

TEST_F(Operations, CarryControlWaveletsThroughAFifo) {
  const int buffer = add_fifo(3, 2, 2);
  move(fifo(u32, buffer), input(u32, 0, 2, layout::marks_control), in_background());
  move(output(u32, 1, 2, layout::marks_control), fifo(u32, buffer), in_background());
  send(0, 0x30005);
  send(0, 0x20000, layout::control);
  serve();
  input(u32, 1, 0);
  const Operand got = variable();
  kernel.tasks[1] = {.entry = logs(1),
                     .control_entry = logs(2),
                     .trigger = Task::Trigger::wavelet,
                     .socket = 1,
                     .argument = got};
  EXPECT_EQ(run(), Ending::finished);
  EXPECT_EQ(value_of(log), 12);
  EXPECT_THAT(words_at(got.value, 2), ElementsAre(0, 2));

  kernel.tasks[1].entry = -1;  // The data then stays in the way.
  EXPECT_EQ(run(), Ending::finished);
  EXPECT_EQ(value_of(log), 0);
}

TEST_F(Operations, MeetAnEmptyFifoAsItSays) {
  const int buffer = add_fifo(4, 5, 2, {.after_push = action::activate | 1});
  const Operand answer = variable(9);
  move(fifo(u16, buffer), memory(u16, counting, 9));
  move(memory(u16, blank, 9), fifo(u16, buffer), {.outcome = answer});
  const Operand pushes = variable();
  only_if(pushes, [&] { move(fifo(u16, buffer), memory(u16, counting, 9)); });
  serve();
  kernel.tasks[1].entry = logs(1);
  run();
  EXPECT_EQ(value_of(answer), 0);
  EXPECT_THAT(words_at(blank, 3), ElementsAre(1, 2, 0));
  EXPECT_THAT(words_at(kernel.vector_fifos[0].lengths, 2), ElementsAre(3, 2));
  EXPECT_EQ(value_of(log), 0) << "the first push came before anyone had found it empty";

  kernel.memory[pushes.value] = 1;
  kernel.vector_fifos[0].when_empty = Shortage::terminate;
  run();
  EXPECT_EQ(value_of(answer), 1);
  EXPECT_EQ(value_of(log), 1);
  kernel.vector_fifos[0].when_empty = Shortage::wait;
  EXPECT_EQ(run(), Ending::deadlock);
  EXPECT_EQ(outcome.snapshot.at({}).threads.at(0).activity, Activity::fifo);
  kernel.vector_fifos[0].when_empty = Shortage::fault;
  EXPECT_EQ(first_report().code, "fifo-fault");
}

TEST_F(Operations, TakeAFifosActionOnceThereIsRoomForAWholeElement) {
  const int buffer = add_fifo(2, 1, 2, {.after_pop = action::activate | 1});
  move(fifo(u32, buffer), memory(u32, counting, 2));
  const Operand twice = variable();
  move(memory(u16, blank, 1), fifo(u16, buffer));
  only_if(twice, [&] { move(memory(u16, blank, 1), fifo(u16, buffer)); });
  serve();
  kernel.tasks[1].entry = logs(1);
  run();
  EXPECT_EQ(value_of(log), 0);
  kernel.memory[twice.value] = 1;
  run();
  EXPECT_EQ(value_of(log), 1);
}

TEST_F(Operations, KeepTheirWaveletsFromTheTaskOfTheSocket) {
  move(memory(u16, blank, 3), input(u16, 0, 3), in_background());
  move(output(u16, 0, 5), memory(u16, counting, 5),
       {.microthread = literal(1), .asynchronous = true});
  serve();
  const Operand got = variable();
  kernel.tasks[0] = {.entry = handler([&] { emit(Op::multiply_add, log, log, literal(10), got); }),
                     .trigger = Task::Trigger::wavelet,
                     .socket = 0,
                     .argument = got};
  run();
  EXPECT_THAT(words_at(blank, 3), ElementsAre(1, 2, 3));
  EXPECT_EQ(value_of(log), 45);
}

TEST_F(Operations, AdvanceTheSwitchBehindTheirLastWavelet) {
  move(output(u16, 0, 2, layout::advances_switch), memory(u16, counting, 2));
  send(0, 9);
  move(memory(u16, blank, 2), input(u16, 0, 2));
  run([](Image& image) {
    std::vector<Rule>& positions = image.kinds[1].routes[0].positions;
    positions.push_back({positions[0].inputs, {}});
  });
  EXPECT_THAT(words_at(blank, 2), ElementsAre(1, 2));
  EXPECT_EQ(outcome.losses.at(0).count, 1);
}

TEST_F(Operations, AreListedWithTheirOperandsAndTheirPace) {
  operate({.name = "@fadds",
           .op = Op::add,
           .type = f32,
           .destination = memory(f32, blank, 1),
           .sources = {memory(f32, blank, 1), scalar(f32, float_result(2))}});
  kernel.descriptor_names = {{kernel.operations[0].destination.descriptor, "y"},
                             {kernel.operations[0].sources[0].descriptor, "x"}};
  const auto lines = tungsten::list_kernel(image().kernels[0]);
  EXPECT_EQ(lines.at(0).instructions.at(0).text, "begin_operation @fadds: add.sp y[], x[], 2");
  EXPECT_EQ(lines.at(1).instructions.at(0).cost, "1 per 4 elements at best");
}

/// The cycles of 1,024 elements, without their start. `apart` is between the sources, in bytes.
Cycle cycles_of(const std::string& machine, Op op, Type type, int apart, int stride = 1) {
  Assembly code(machine);
  const int a = code.words(std::vector<Word>(20'000));
  const auto vector = [&](int address) { return code.memory(type, address, 1024, stride); };
  VectorOperation operation{.op = op,
                            .type = type,
                            .destination = vector(a),
                            .sources = {vector(a), vector(a + 2048 + apart / 2)}};
  if (is_multiply_add(op))
    operation.sources = {operation.sources[0], scalar(type, 0), operation.sources[1]};
  code.operate(operation);
  const Image image = code.image();
  EXPECT_EQ(test::differences_from_plain(image), "");
  return engine::run(image, {}).cycles - image.kernels[0].code[0].cycles;
}

TEST(OperationCycles, FollowTheWidthOfTheUnitAndTheBanksOfTheSources) {
  for (const char* machine : {"wse2", "wse3"}) {
    EXPECT_EQ(cycles_of(machine, Op::multiply_add, f32, 8), 1024);
    EXPECT_EQ(cycles_of(machine, Op::multiply_add, f32, 0), 2048);
    EXPECT_EQ(cycles_of(machine, Op::add, f32, 8), 512);
    EXPECT_EQ(cycles_of(machine, Op::multiply_add, f16, 8), 256);
    EXPECT_EQ(cycles_of(machine, Op::add, i16, 2, 8), 1024);
  }
  for (const int apart : {0, 4}) {
    EXPECT_EQ(cycles_of("wse2", Op::add, f32, apart), 1024);
    EXPECT_EQ(cycles_of("wse2", Op::multiply_add, f16, apart), 512);
    EXPECT_EQ(cycles_of("wse3", Op::multiply_add, f16, apart), 256);
  }
  EXPECT_EQ(cycles_of("wse2", Op::maximum, f16, 8), 1024);
  EXPECT_EQ(cycles_of("wse3", Op::maximum, f16, 8), 256);
}

using Tasks = Operations;

TEST_F(Tasks, StartUrgentOnesFirstAndOtherwiseAsAShakeHasIt) {
  emit(Op::set_urgent, {}, literal(30), literal(1));
  emit(Op::activate, {}, literal(7));  // It has no code.
  serve();
  for (const int task : {1, 12, 23, 30})
    kernel.tasks[task] = {.entry = logs(task % 10), .active = true};
  EXPECT_EQ(run(), Ending::finished);
  EXPECT_EQ(value_of(log), 123);
  EXPECT_EQ(outcome.snapshot.at({}).active_tasks, 1 << 7);

  std::set<int> orders;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    EXPECT_EQ(test::differences_from_plain(linked, {.shake = seed}), "");
    outcome = engine::run(linked, {.shake = seed});
    orders.insert(value_of(log));
  }
  EXPECT_GT(orders.size(), 2);
  EXPECT_LE(*orders.rbegin(), 321) << "the urgent one, whose digit is 0, always comes first";
}

TEST_F(Tasks, HearOnceThatAWatchedQueueIsEmpty) {
  move(output(u16, 3, 10), memory(u16, counting, 10));
  emit(Op::watch_queue, {}, literal(output_side + 3));
  const Operand reads = variable();
  only_if(reads, [&] { move(memory(u16, blank, 10), input(u16, 3, 10), in_background()); });
  serve();
  const Operand queue = variable();
  kernel.tasks[0] = {.entry = logs(1), .trigger = Task::Trigger::emptied, .argument = queue};
  run();
  EXPECT_EQ(value_of(log), 0) << "more was sent than the input queue holds";
  kernel.memory[reads.value] = 1;
  run();
  EXPECT_EQ(value_of(log), 1);
  EXPECT_EQ(value_of(queue), output_side + 3);
}

TEST_F(Tasks, ReadWhetherAQueueIsEmptyOrFull) {
  input(u16, 0, 0);
  const Operand answer = variable();
  const auto after_sending = [&](int wavelets) {
    move(output(u16, 0, wavelets), scalar(u16, 1));
    dawdle();
    for (const int queue : {0, output_side}) {
      emit(Op::read_queue, answer, literal(queue));
      emit(Op::multiply_add, log, log, literal(3), answer);
    }
  };
  const int depth = machine.core.input_queues[2];
  const int room = machine.queue_wavelets(depth, false) +
                   machine.queue_wavelets(machine.core.output_queues[2], true);
  for (const int wavelets : {0, depth - 1, 1, room - depth - 1, 1}) after_sending(wavelets);
  run();
  EXPECT_EQ(value_of(log), std::stoi("11"
                                     "01"
                                     "21"
                                     "20"
                                     "22",
                                     nullptr, 3));
}

TEST_F(Tasks, CallThroughTheJumpTableWhicheverInstructionsAreDropped) {
  const Operand function = variable(1);
  emit(Op::spend);  // It is free, so pricing drops it.
  emit(Op::jump_through, {}, function);
  serve();
  kernel.jump_table = {logs(4), logs(5), -1};
  run();
  EXPECT_EQ(value_of(log), 5);
  EXPECT_EQ(linked.kernels[0].code[0].cycles, machine.scalar.branch);
  for (const Word index : {2, 3}) {
    kernel.memory[function.value] = index;
    EXPECT_EQ(first_report().code, "bad-jump");
  }
}

using RouteFields = Operations;

constexpr int from(Port port) { return 1 << number(port); }
constexpr int to(Port port) { return from(port) << all_ports.size(); }

TEST_F(RouteFields, LetALaterPositionFollowTheOneBefore) {
  const auto write = [&](int field, int value) {
    emit(Op::write_register, route_field(20, field), literal(value));
  };
  write(route_field::positions, from(Port::left) | to(Port::up));
  write(route_field::positions + 2, from(Port::core));
  write(route_field::positions, from(Port::left) | to(Port::core));
  write(route_field::current, 2);
  emit(Op::read_register, log, route_field(20, route_field::positions + 2));
  send(20, 7);
  move(memory(u16, blank, 1), input(u16, 20, 1));
  EXPECT_EQ(run(), Ending::finished);
  EXPECT_EQ(value_of(log), from(Port::core));
  EXPECT_EQ(linked.kinds[1].free_colors(), 1 << 20);
  write(route_field::current, 1);
  EXPECT_EQ(first_report().code, "bad-register-value");
}

TEST_F(RouteFields, HoldAColorThatStartsTornDownUntilTheKernelLetsGo) {
  send(4, 7);
  move(memory(u16, blank, 1), input(u16, 4, 1), in_background());
  serve();
  const auto tear_down = [](Image& image) { image.kinds[1].routes[4].torn_down = true; };
  EXPECT_EQ(run(tear_down), Ending::deadlock);
  kernel.tasks[29] = {
      .entry = handler(
          [&] { emit(Op::write_register, route_field(4, route_field::torn_down), literal(0)); }),
      .trigger = Task::Trigger::teardown,
      .argument = log};
  EXPECT_EQ(run(tear_down), Ending::deadlock) << "no teardown has come to start the handler";
  kernel.tasks[29].trigger = Task{}.trigger;
  kernel.tasks[29].active = true;
  EXPECT_EQ(run(tear_down), Ending::finished);
  EXPECT_EQ(linked.kinds[1].free_colors(), 0);
}

TEST_F(RouteFields, TearDownAColorWhoseRouteIsFixed) {
  emit(Op::write_register, route_field(4, route_field::torn_down), literal(1));
  send(4, 7);
  move(memory(u16, blank, 1), input(u16, 4, 1));
  EXPECT_EQ(run(), Ending::deadlock);
}

TEST_F(RouteFields, FiltersOfEveryKindKeepWhatTheyShould) {
  const Operand rewrites = variable();
  only_if(rewrites,
          [&] { emit(Op::write_register, route_field(0, route_field::filter_limit), literal(3)); });
  move(memory(u16, blank, 9), input(u16, 0, 9), in_background());
  for (Bits i = 1; i <= 8; ++i) send(0, i << 16 | i << 3, i == 3 || i == 6 ? layout::control : 0);
  const auto kept_by = [&](const CounterFilter& filter) {
    run([&](Image& image) { image.kinds[1].filters = {{Color{0}, filter}}; });
    std::string kept;
    for (const Word word : words_at(blank, 8)) kept += word == 0 ? "" : std::to_string(word >> 3);
    return kept;
  };
  using Kind = CounterFilter::Kind;
  EXPECT_EQ(kept_by({.limit = 1}), "1357");
  EXPECT_EQ(kept_by({.limit = 1, .counts_control = false}), "13467");
  EXPECT_EQ(kept_by({.limit = 1, .last_kept = 1, .keeps_only_control = true}), "6");
  EXPECT_EQ(kept_by({.limit = 2, .kind = Kind::sparse}), "145678");
  EXPECT_EQ(kept_by({.limit = 2, .kind = Kind::sparse, .second_limit = 1}), "14678");
  EXPECT_EQ(kept_by({.limit = 5, .start = 4, .kind = Kind::range}), "3456");
  kernel.memory[rewrites.value] = 1;
  EXPECT_EQ(kept_by({.limit = 1}), "15");
  EXPECT_EQ(first_report().code, "bad-register-value");
}

TEST(RandomOperations, RunOnTheEngineAsOnThePlainStepper) {
  const unsigned seeds = is_full_run() ? 3000 : 150;
  unsigned finished = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    const Image image = test::random_operations(seed, 3);
    const weft::Setup setup{.shake =
                                seed % 5 == 0 ? std::optional<std::uint64_t>(seed) : std::nullopt};
    ASSERT_EQ(
        test::differences_from_plain(image, setup, seed % 7 == 0 ? 200 + seed % 300 : 100'000), "")
        << "seed " << seed;
    finished += engine::run(image, {}).ending == Ending::finished ? 1 : 0;
  }
  EXPECT_GT(finished, seeds * 9 / 10);
}

}  // namespace
}  // namespace weft
