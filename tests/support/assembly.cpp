#include "support/assembly.hpp"

#include <cstring>

#include "image/verifier.hpp"
#include "languages/link/pricing/pricing.hpp"
#include "machine/keys.hpp"

namespace weft::test {
namespace {

namespace layout = vector_descriptor;

constexpr int most_lines = 2000;

Word form_of(layout::Kind kind, Word flags) { return static_cast<Word>(kind) | flags; }

Route plain_route(int color, Port from, Port to) {
  Rule rule;
  rule.inputs.add(from);
  rule.outputs.add(to);
  return {.color = static_cast<Color>(color), .positions = {rule}};
}

/// Neighbors send on different colors of a pair, unless a PE is its own neighbor.
TileKind kind_at(Coord at, Coord size, int colors) {
  TileKind kind{.kernel = 0};
  for (int color = 0; color < colors; ++color)
    kind.socket_colors.push_back(static_cast<Color>(color));
  for (int color = 0; color < first_linked_socket; ++color)
    kind.routes.push_back(plain_route(color, Port::core, Port::core));
  for (const Port port : link_ports) {
    const int even = first_linked_socket + 2 * number(port);
    const bool is_level = port <= Port::right;
    if ((is_level ? size.x : size.y) == 1) {
      kind.routes.push_back(plain_route(even, Port::core, Port::core));
      kind.socket_colors[even + 1] = kind.socket_colors[even];
      continue;
    }
    const int odd = (is_level ? at.x : at.y) % 2;
    std::array pair{plain_route(even + odd, Port::core, port),
                    plain_route(even + 1 - odd, opposite(port), Port::core)};
    kind.routes.insert(kind.routes.end(), {pair[odd], pair[1 - odd]});
    if (odd != 0) std::swap(kind.socket_colors[even], kind.socket_colors[even + 1]);
  }
  return kind;
}

}  // namespace

Assembly::Assembly(const std::string& profile, std::vector<std::string> tunings) {
  tunings.insert(tunings.end(), {"fabric.wrap_x=1", "fabric.wrap_y=1"});
  machine = load_machine(profile, tunings);
  std::string lines;
  for (int line = 0; line < most_lines; ++line) lines += "x\n";
  kernel.name = "assembly";
  kernel.source = make_source("assembly", lines);
  for (int color = 0; color < machine.fabric.colors; ++color)
    kernel.sockets.push_back({.name = std::to_string(color)});
  kernel.tasks.resize(max_tasks, {.entry = -1});
  kernel.queue_colors = words(std::vector(2 * max_queues, layout::unnamed));
}

std::int32_t Assembly::words(const std::vector<Word>& values) {
  const auto address = static_cast<std::int32_t>(kernel.memory.size());
  kernel.memory.insert(kernel.memory.end(), values.begin(), values.end());
  kernel.memory.resize((kernel.memory.size() + 1) / 2 * 2);
  return address;
}

std::int32_t Assembly::floats(const std::vector<float>& values) {
  std::vector<Word> halves(2 * values.size());
  std::memcpy(halves.data(), values.data(), values.size() * sizeof(float));
  return words(halves);
}

Operand Assembly::variable(int value) {
  return {Operand::Kind::direct, Type::i32,
          words({static_cast<Word>(value), static_cast<Word>(value >> 16)})};
}

VectorOperand Assembly::describe(Type type, std::vector<Word> fields, bool is_long) {
  fields.resize(is_long ? layout::long_words : layout::short_words);
  return {.type = type,
          .descriptor = words(fields),
          .descriptor_words = static_cast<int>(fields.size())};
}

VectorOperand Assembly::memory(Type type, std::int32_t address, int length, int stride,
                               Word flags) {
  return describe(
      type, {form_of(layout::Kind::memory, flags), Word(2 * address), Word(length), Word(stride)},
      false);
}

VectorOperand Assembly::nest(Type type, std::int32_t address, const std::vector<int>& lengths,
                             const std::vector<int>& jumps, Word flags) {
  std::vector<Word> fields{form_of(layout::Kind::nest, flags),
                           Word(2 * address),
                           Word(lengths[0]),
                           Word(jumps[0]),
                           1,
                           1,
                           1,
                           0,
                           0,
                           0};
  std::copy(lengths.begin() + 1, lengths.end(), fields.begin() + layout::outer_lengths);
  std::copy(jumps.begin() + 1, jumps.end(), fields.begin() + layout::outer_jumps);
  return describe(type, fields, true);
}

VectorOperand Assembly::ring(Type type, std::int32_t address, int size, int length, Word flags) {
  const Word start = 2 * address;
  return describe(type,
                  {form_of(layout::Kind::ring, flags), start, Word(length), 1, start,
                   Word(start + 2 * size * words_of(type))},
                  true);
}

VectorOperand Assembly::input(Type type, int socket, int length, Word flags) {
  kernel.sockets[socket].input = QueueId{2};
  return describe(type,
                  {form_of(layout::Kind::input, flags), Word(socket % 8), Word(length),
                   Word(socket), layout::unnamed},
                  (flags & layout::asynchronous) != 0);
}

VectorOperand Assembly::output(Type type, int socket, int length, Word flags) {
  kernel.sockets[socket].output = QueueId{2};
  return describe(type,
                  {form_of(layout::Kind::output, flags), Word(socket % 8), Word(length),
                   Word(socket), layout::unnamed},
                  (flags & layout::asynchronous) != 0);
}

VectorOperand Assembly::fifo(Type type, int number) {
  return describe(type, {form_of(layout::Kind::fifo, 0), Word(number)}, false);
}

int Assembly::add_fifo(int capacity, Word to_read, Word to_write, VectorFifo actions) {
  actions.fifo = static_cast<int>(kernel.fifos.size());
  actions.lengths = words({to_read, to_write});
  kernel.fifos.push_back(
      {"f", Type::u16, words(std::vector<Word>(capacity)), capacity, words({0, 0, 0, 0})});
  kernel.vector_fifos.push_back(actions);
  return actions.fifo;
}

Operand Assembly::field(const VectorOperand& of, int word) {
  return {Operand::Kind::direct, Type::u16, of.descriptor + word};
}

int Assembly::emit(Op op, Operand to, Operand a, Operand b, Operand c) {
  const auto at = static_cast<std::uint32_t>(kernel.code.size());
  kernel.code.push_back({.op = op,
                         .type = Type::i32,
                         .destination = to,
                         .a = a,
                         .b = b,
                         .c = c,
                         .span = {kernel.source, 2 * at, 2 * at + 1}});
  return static_cast<int>(at) + 1;
}

int Assembly::operate(VectorOperation operation) {
  if (operation.name.empty()) operation.name = "op";
  int line = 0;
  for (const Op op : {Op::begin_operation, Op::run_operation}) {
    line = emit(op);
    kernel.code.back().target = static_cast<int>(kernel.operations.size());
  }
  kernel.operations.push_back(std::move(operation));
  return line;
}

int Assembly::move(const VectorOperand& to, const VectorOperand& from, VectorOperation rest) {
  rest.type = from.type;
  rest.destination = to;
  rest.sources = {from};
  return operate(std::move(rest));
}

void Assembly::only_if(Operand condition, const std::function<void()>& body) {
  const int test = emit(Op::jump_if_zero, {}, condition) - 1;
  body();
  kernel.code[test].target = static_cast<int>(kernel.code.size());
}

Operand Assembly::route_field(int color, int field) {
  kernel.accesses.push_back(
      {"field", literal(machine.registers.route_fields), color * route_field::words + field});
  return {Operand::Kind::element, Type::u16, static_cast<int>(kernel.accesses.size()) - 1};
}

void Assembly::serve() { wait_ = emit(Op::next_task, {}, literal(-1)) - 1; }

int Assembly::handler(const std::function<void()>& body) {
  const auto entry = static_cast<int>(kernel.code.size());
  body();
  emit(Op::jump);
  kernel.code.back().target = wait_;
  return entry;
}

Image Assembly::image(int width, int height) const {
  Assembly finished = *this;
  finished.emit(Op::end);
  linking::price(finished.kernel, std::vector<linking::Facts>(finished.kernel.code.size()),
                 machine);
  reserve_latches(finished.kernel, machine);

  Image image{
      .machine = machine, .kernels = {finished.kernel}, .kinds = {{}}, .kind_of = {width, height}};
  for (int parity = 0; parity < 4; ++parity) {
    image.kinds.push_back(
        kind_at({parity % 2, parity / 2}, {width, height}, machine.fabric.colors));
    image.kinds.back().rewrites = rewrites_of(finished.kernel, machine);
  }
  for_each_coord(image.kind_of, [&](Coord at) { image.kind_of[at] = 1 + at.x % 2 + at.y % 2 * 2; });
  image.color_names.resize(machine.fabric.colors);
  verify(image);
  return image;
}

std::vector<Word> words_at(const engine::Outcome& outcome, std::int32_t address, int count) {
  return outcome.memories->read(std::array{engine::Slice{{}, address, count}});
}

std::vector<float> floats_at(const engine::Outcome& outcome, std::int32_t address, int count) {
  std::vector<float> values(count);
  std::memcpy(values.data(), words_at(outcome, address, 2 * count).data(), count * sizeof(float));
  return values;
}

}  // namespace weft::test
