// A sound Image, made by hand, is broken in one way at a time.
#include "image/verifier.hpp"

#include <gmock/gmock.h>

#include <stdexcept>

#include "machine/profile.hpp"

namespace weft {
namespace {

using Kind = Operand::Kind;

constexpr Operand x{Kind::direct, Type::f32, 0};
constexpr Operand counter{Kind::direct, Type::i32, -2};
constexpr Operand four{Kind::immediate, Type::i32, 4};
constexpr Operand element{Kind::element, Type::f32, 0};
constexpr Operand port{Kind::socket, Type::f32, 0};
constexpr Operand fifo{Kind::fifo, Type::f32, 0};
constexpr Operand described{Kind::descriptor, Type::f32, 4};

Image sound_image() {
  static const MachineSpec machine = load_machine();
  const Kernel kernel{
      .code = {{.op = Op::add, .type = Type::f32, .cycles = 1, .destination = x, .a = x, .b = x},
               {.op = Op::move, .type = Type::f32, .cycles = 1, .destination = fifo, .a = x},
               {.op = Op::add,
                .type = Type::f32,
                .cycles = 1,
                .destination = port,
                .a = port,
                .b = element,
                .vector = 0},
               {.op = Op::begin_phase, .a = {Kind::direct, Type::u32, -4}, .target = 0},
               {.op = Op::print, .target = 0},
               {.op = Op::jump, .cycles = 1, .target = 0},
               {.op = Op::end}},
      .accesses = {{.base = {Kind::immediate, Type::u16, 0},
                    .subscripts = {{.terms = {{.first = counter}}, .bound = 4, .stride = 2}}}},
      .shapes = {{.channel = port}, {.levels = {{.extent = 1}}}},
      .vectors = {{.ranges = {{counter, four, four}}}},
      .sockets = {{.input = QueueId{0}, .output = QueueId{0}}, {}},
      .fifos = {{.type = Type::f32, .capacity = 4, .counters = -4}},
      .tasks = {{.trigger = Task::Trigger::wavelet, .socket = 0, .argument = x}},
      .filters = {{.socket = 0}},
      .phases = {"p"},
      .messages = {{.parts = {{"x is ", x}}}},
      .memory = std::vector<Word>(8),
      .registers = std::vector<Word>(4)};
  const TileKind kind{.routes = {{Color{0}, {Rule{}}}, {Color{23}, std::vector<Rule>(4), 3}},
                      .kernel = 0,
                      .socket_colors = {Color{0}, Color{23}},
                      .filters = {{Color{0}, {.limit = 3}}, {Color{23}}},
                      .packet_colors = color_bit(Color{8})};
  return {.machine = machine, .kernels = {kernel}, .kinds = {{}, kind}, .kind_of = {1, 1, 1}};
}

std::string verdict(const Image& image) {
  try {
    verify(image);
    return "sound";
  } catch (const std::logic_error& broken) {
    return broken.what();
  }
}

/// `change` is an expression on `image`, and on the parts of it that are named here.
#define EXPECT_VERDICT(change, rule)                                         \
  {                                                                          \
    Image image = sound_image();                                             \
    [[maybe_unused]] TileKind& kind = image.kinds[1];                        \
    Kernel& kernel = image.kernels[0];                                       \
    [[maybe_unused]] std::vector<Instruction>& code = kernel.code;           \
    [[maybe_unused]] VectorLoop& loop = kernel.vectors[0];                   \
    [[maybe_unused]] Term& term = kernel.accesses[0].subscripts[0].terms[0]; \
    change;                                                                  \
    EXPECT_THAT(verdict(image), testing::HasSubstr(rule)) << #change;        \
  }

TEST(Verifier, PassesASoundImage) { EXPECT_EQ(verdict(sound_image()), "sound"); }

TEST(Verifier, ChecksOperands) {
  EXPECT_VERDICT(code[0].a.value = 8, "kernel 0: instruction 0: a fixed address lies in");
  EXPECT_VERDICT(code[0].a.value = -6, "a fixed address lies in");
  EXPECT_VERDICT(code[0].a.value = 1, "aligned");
  EXPECT_VERDICT(code[0].c.value = 1, "an absent operand");
  EXPECT_VERDICT((code[0].a = {Kind::immediate, Type::u16, -1}), "held form");
  EXPECT_VERDICT(kernel.accesses[0].base = port, "an array's base");
  EXPECT_VERDICT(term.first = x, "direct integers");
  EXPECT_VERDICT(term.second = four, "direct integers");
  EXPECT_VERDICT(term.first.value = 8, "a fixed address");
  EXPECT_VERDICT(kernel.fifos[0].capacity = 0, "room for a value");
  EXPECT_VERDICT(kernel.fifos[0].capacity = 5, "a fixed address");
  EXPECT_VERDICT(kernel.fifos[0].counters = -6, "a fixed address");
}

TEST(Verifier, ChecksEveryIndex) {
  const char* rule = "an index lies within its table";
  EXPECT_VERDICT(code[1].destination.value = 1, rule);
  EXPECT_VERDICT(code[2].a.value = 2, rule);
  EXPECT_VERDICT(code[2].b.value = 1, rule);
  EXPECT_VERDICT(code[2].vector = 1, rule);
  EXPECT_VERDICT(code[3].target = 1, rule);
  EXPECT_VERDICT(code[4].target = -1, rule);
  EXPECT_VERDICT(code[5].target = 7, rule);
  EXPECT_VERDICT(kernel.sockets[0].input = QueueId{8}, rule);
  EXPECT_VERDICT(kernel.sockets[0].output = QueueId{8}, rule);
  EXPECT_VERDICT(kind.kernel = 1, rule);
  EXPECT_VERDICT(kind.routes[1].start = 4, rule);
  EXPECT_VERDICT(image.kind_of.cells[0] = 2, rule);
}

TEST(Verifier, ChecksChannels) {
  EXPECT_VERDICT(code[2].b = port, "a different channel");
  EXPECT_VERDICT(kernel.sockets[0].input.reset(), "has an input queue");
  EXPECT_VERDICT(kernel.sockets[0].output.reset(), "has an output queue");
  EXPECT_VERDICT((code[1] = {.op = Op::flip, .cycles = 1, .destination = port}), "flipped");
  EXPECT_VERDICT(code[1].op = Op::send_control, "goes to a socket");
  EXPECT_VERDICT(code[1].a = port, "one channel at a time");
  EXPECT_VERDICT(code[0].a = port, "no arithmetic on it");
  EXPECT_VERDICT(kernel.sockets[1].input = QueueId{0}, "socket 1: a queue serves one socket");
  EXPECT_VERDICT(kernel.sockets[1].output = QueueId{0}, "a queue serves one socket");
  EXPECT_VERDICT(kernel.messages[0].parts[0].value = port, "a message reads no channel");
}

TEST(Verifier, ChecksArithmetic) {
  EXPECT_VERDICT(code[0].destination = four, "a place for its result");
  EXPECT_VERDICT(code[0].b = {}, "as many sources");
  EXPECT_VERDICT(code[0].c = x, "as many sources");
  EXPECT_VERDICT(code[0].op = Op::bit_or, "exists for its type");
  EXPECT_VERDICT((code[1] = {.op = Op::square_root, .type = Type::i32, .destination = x, .a = x}),
                 "exists for its type");
}

TEST(Verifier, ChecksVectorLoops) {
  EXPECT_VERDICT(code[5].vector = 0, "only arithmetic");
  EXPECT_VERDICT(loop.ranges.clear(), "one to four ranges");
  EXPECT_VERDICT(loop.ranges.assign(5, {counter, four, four}), "one to four ranges");
  EXPECT_VERDICT(loop.ranges.assign(4, {counter, four, four}), "sound");
  EXPECT_VERDICT(loop.group = 0, "a group has elements");
  EXPECT_VERDICT(loop.group_cycles = 0, "a group has elements");
  EXPECT_VERDICT(loop.ranges[0].index = x, "a direct i32");
  EXPECT_VERDICT(loop.ranges[0].high = element, "a bound is");
  EXPECT_VERDICT(loop.ranges.push_back({counter, four}), "an endless range stands alone");
  EXPECT_VERDICT(term.second = counter, "only a term's first factor");
}

TEST(Verifier, ChecksDescriptors) {
  EXPECT_VERDICT(code[0].a = code[0].b = code[0].destination = described, "sound");
  EXPECT_VERDICT((code[0].a = {Kind::descriptor, Type::f32, 6}), "a fixed address");
  EXPECT_VERDICT((code[0].a = {Kind::descriptor, Type::u16, 1}), "aligned");
  EXPECT_VERDICT(code[5].a = described, "only arithmetic uses descriptors");
  EXPECT_VERDICT(kernel.shapes[0].channel = fifo, "sound");
  EXPECT_VERDICT(kernel.shapes[0].channel = x, "shape 0: a descriptor names a socket");
  EXPECT_VERDICT(kernel.shapes[0].channel = described, "a descriptor names a socket");
  EXPECT_VERDICT(kernel.shapes[0].channel.value = 2, "shape 0: an index lies within");
  EXPECT_VERDICT(kernel.shapes[1].levels.clear(), "one to four levels");
  EXPECT_VERDICT(kernel.shapes[1].levels.resize(4), "sound");
  EXPECT_VERDICT(kernel.shapes[1].levels.resize(5), "one to four levels");
  EXPECT_VERDICT(kernel.shapes[1].levels[0].extent = 0, "each level of a walk has elements");
  EXPECT_VERDICT(kernel.shapes.resize(max_shapes, {.channel = port}), "sound");
  EXPECT_VERDICT(kernel.shapes.resize(max_shapes + 1, {.channel = port}), "can be numbered");
}

Instruction next_task(Operand tasks, int cycles = 1) {
  return {.op = Op::next_task, .cycles = cycles, .a = tasks};
}
Operand mask(int tasks) { return {Kind::immediate, Type::u32, tasks}; }

TEST(Verifier, ChecksTasks) {
  EXPECT_VERDICT(kernel.tasks[0].entry = 7, "task 0: an index lies within");
  EXPECT_VERDICT(kernel.tasks[0].socket = 2, "task 0: an index lies within");
  EXPECT_VERDICT(kernel.tasks[0].socket = 1, "a socket that starts a task has an input queue");
  EXPECT_VERDICT(kernel.tasks[0].argument = element, "a task's argument is direct");
  EXPECT_VERDICT(kernel.tasks[0].argument.value = 8, "task 0: a fixed address");
  EXPECT_VERDICT(kernel.tasks.resize(max_tasks), "sound");
  EXPECT_VERDICT(kernel.tasks.resize(max_tasks + 1), "can be numbered");
  EXPECT_VERDICT(code[5] = next_task(mask(1)), "sound");
  EXPECT_VERDICT(code[5] = next_task(mask(0)), "instruction 5: an index lies within");
  EXPECT_VERDICT(code[5] = next_task(mask(3)), "instruction 5: an index lies within");
  EXPECT_VERDICT(code[5] = next_task(counter), "the tasks to wait for are fixed");
  EXPECT_VERDICT(kernel.thread_entries = {6}, "the first threads are counted");
  EXPECT_VERDICT((kernel.threads = 2, kernel.thread_entries = {6}), "sound");
  EXPECT_VERDICT((kernel.threads = 2, kernel.thread_entries = {7}), "an index lies within");
}

TEST(Verifier, ChecksRegisters) {
  const char* rule = "a register is an element of an array that never moves";
  const Instruction read{.op = Op::read_register, .destination = x, .a = element};
  const Instruction write{.op = Op::write_register, .cycles = 1, .destination = element, .a = x};
  EXPECT_VERDICT((code[0] = read, code[1] = write), "sound");
  EXPECT_VERDICT((code[0] = read, code[0].a = x), rule);
  EXPECT_VERDICT((code[0] = write, code[0].destination = x), rule);
  EXPECT_VERDICT((code[0] = read, kernel.accesses[0].base = counter), rule);
  EXPECT_VERDICT((code[0] = write, code[0].cycles = 0), "takes time");
}

TEST(Verifier, ChecksWhatMayBeFree) {
  EXPECT_VERDICT(code[0].cycles = 0, "sound");
  EXPECT_VERDICT(code[1].cycles = 0, "takes time");
  EXPECT_VERDICT(code[2].cycles = 0, "sound");
  EXPECT_VERDICT(loop.group_cycles = 0, "takes time");
  EXPECT_VERDICT(code[5].cycles = 0, "takes time");
  EXPECT_VERDICT(code[5] = {.op = Op::join}, "takes time");
  EXPECT_VERDICT(code[5] = next_task(mask(1), 0), "takes time");
  for (const Op op : {Op::activate, Op::block, Op::unblock})
    EXPECT_VERDICT(code[5] = {.op = op}, "takes time");
  EXPECT_VERDICT(code[6].cycles = 1, "the end of a thread is free");
}

TEST(Verifier, ChecksTheKernelAsAWhole) {
  EXPECT_VERDICT(code.pop_back(), "closes with `end`");
  EXPECT_VERDICT(kernel.registers.resize(5), "an even number");
  EXPECT_VERDICT(kernel.memory.resize(image.machine.core.memory_words + 1), "the memory fits");
  EXPECT_VERDICT(kernel.threads = max_threads + 1, "the threads fit");
  EXPECT_VERDICT(kernel.phases.emplace_back("p"), "distinct names");
  EXPECT_VERDICT(code[3].a.value = -2, "its clock in registers");
}

/// Puts a sound operation in place of the first two instructions.
VectorOperation& add_operation(Image& image) {
  Kernel& kernel = image.kernels[0];
  kernel.memory.resize(64);
  kernel.code[0] = {.op = Op::begin_operation, .cycles = 1, .target = 0};
  kernel.code[1] = {.op = Op::run_operation, .cycles = 1, .target = 0};
  kernel.operations = {
      {.destination = {.descriptor = 60, .descriptor_words = 4}, .sources = {{{.scalar = x}}}}};
  reserve_latches(kernel, image.machine);
  return kernel.operations[0];
}

TEST(Verifier, ChecksVectorOperations) {
  EXPECT_VERDICT(add_operation(image), "sound");
  EXPECT_VERDICT(add_operation(image).destination.descriptor = 61, "a fixed address");
  EXPECT_VERDICT(add_operation(image).destination.descriptor_words = 3, "short or long");
  EXPECT_VERDICT(add_operation(image).destination = {.scalar = x}, "a destination is a descriptor");
  EXPECT_VERDICT(add_operation(image).op = Op::add, "a scalar or a descriptor");
  EXPECT_VERDICT(add_operation(image).op = Op::widen, "exists for its type");
  EXPECT_VERDICT(add_operation(image).index = element, "immediate or direct");
  EXPECT_VERDICT((add_operation(image), kernel.first_microthread = 0), "latches are reserved");
  EXPECT_VERDICT((add_operation(image), kernel.queue_colors = 1), "a fixed address");
  EXPECT_VERDICT((add_operation(image), kernel.vector_fifos = {{}}), "it holds words");
  EXPECT_VERDICT((add_operation(image), code[1].op = Op::spend), "begun and then run");
  EXPECT_VERDICT((add_operation(image), code[1].cycles = 0), "takes time");
  EXPECT_VERDICT((add_operation(image), code[5].target = 1), "nothing jumps into");
  EXPECT_VERDICT((add_operation(image), kernel.sockets[1].input = QueueId{0}), "sound");
  EXPECT_VERDICT((kernel.jump_table = {-1, 6}), "sound");
  EXPECT_VERDICT(kernel.jump_table = {7}, "an index lies within");
  EXPECT_VERDICT(kernel.tasks[0].control_entry = 7, "an index lies within");
}

TEST(Verifier, ChecksTiles) {
  EXPECT_VERDICT(image.kinds[0].kernel = 0, "the idle one");
  EXPECT_VERDICT(kind.routes[1].color = Color{0}, "kind of tile 1: routes are");
  EXPECT_VERDICT(kind.routes[1].color = Color{24}, "the machine's colors");
  EXPECT_VERDICT(kind.routes[1].positions.resize(5), "fits its switch");
  EXPECT_VERDICT(kind.socket_colors.pop_back(), "each socket has a color");
  EXPECT_VERDICT(kind.packet_colors = color_bit(Color{0}), "a color of packets has no route");
}

TEST(Verifier, ChecksFilters) {
  EXPECT_VERDICT(kernel.filters[0].socket = 2, "an index lies within");
  EXPECT_VERDICT(kind.filters[1].color = Color{0}, "a color has one filter");
  EXPECT_VERDICT(kind.filters[0].counter.start = -1, "a count starts within its limit");
  EXPECT_VERDICT(kind.filters[0].counter.start = 3, "sound");
  EXPECT_VERDICT(kind.filters[0].counter.start = 4, "a count starts within its limit");
}

}  // namespace
}  // namespace weft
