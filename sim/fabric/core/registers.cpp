// The machine's registers, as instructions reach them: the ids, the cycle counter and its control,
// and the router's configuration.
#include "image/registers.hpp"

#include "fabric/core/configuration.hpp"
#include "fabric/core/datapath.hpp"

namespace weft::fabric {
namespace {

constexpr int word_bits = 16;

/// The cycle counter of one PE in the cycle `clock`. It is wider than any load, and runs on between
/// loads. So that a carry cannot fall between them, reading its low word latches the upper two,
/// until the low word is next read.
struct Counter {
  Core& core;
  Cycle clock;

  Word read(int word) const {
    Cycle count = core.count_at(clock);
    if (word == 0) {
      core.counter_latch = static_cast<std::uint32_t>(count >> word_bits);
    } else if (core.counter_latch) {
      count = Cycle{*core.counter_latch} << word_bits;
    }
    return static_cast<Word>(count >> word * word_bits);
  }

  void write(int word, Word value) const {
    const int shift = word * word_bits;
    const Cycle count = core.count_at(clock);
    core.counter =
        ((count & ~(Cycle{0xffff} << shift)) | Cycle{value} << shift) - core.counted(clock);
  }

  void control(Word value) const {
    const Cycle count = core.count_at(clock);
    core.counter_control = value;
    core.counter = count - core.counted(clock);
  }
};

Word read_word(const Datapath& path, const Register& which) {
  switch (which.kind) {
    case Register::Kind::column_id: return path.moment.pe.x;
    case Register::Kind::row_id: return path.moment.pe.y;
    case Register::Kind::counter: return Counter{path.tile.core(), path.clock()}.read(which.word);
    case Register::Kind::counter_pad: return 0;
    case Register::Kind::counter_control: return path.tile.core().counter_control;
    default: break;
  }
  if (const std::optional<Word> word = read_configuration(path.tile, which)) return *word;
  throw Fault{.kind = Fault::Kind::unreadable_route, .color = static_cast<Color>(which.index)};
}

void check_switch(const Datapath& path, Color color) {
  const FabricSpec& fabric = path.machine.fabric;
  const int most = has_color(fabric.switch_colors, color) ? fabric.switch_positions : 1;
  if (const int length = path.tile.routes()[number(color)].length(); length > most)
    path.excuse(
        {.kind = Fault::Kind::absent_switch, .value = length, .bound = most, .color = color});
}

/// Returns false if the word means nothing there.
bool write_word(Datapath& path, const Register& which, Word word) {
  const Counter counter{path.tile.core(), path.clock()};
  if (which.kind == Register::Kind::counter) counter.write(which.word, word);
  if (which.kind == Register::Kind::counter_control) counter.control(word);
  if (!which.configures()) return true;

  if (!write_configuration(path.tile, which, word, path.machine.fabric.colors)) return false;
  path.router_due = std::min(path.router_due, path.time + 1);
  const bool is_position = which.kind == Register::Kind::field && which.word < route_field::current;
  if (which.kind == Register::Kind::switch_ || is_position)
    check_switch(path, static_cast<Color>(which.index));
  return true;
}

}  // namespace

[[gnu::noinline]] Bits use_registers(Datapath& path, const Operand& element,
                                     std::optional<Bits> value) {
  const Access& access = path.frame.kernel().accesses[element.value];
  const Place place = path.frame.locate(access);
  if (place.broken != nullptr) return path.stray(place.fault(access), value.has_value());

  Bits bits = 0;
  for (int i = 0; i < words_of(element.type); ++i) {
    const std::int64_t address = place.address + i;
    const std::optional<Register> which = register_at(path.machine, address);
    // The plan allows for a use of the configuration only where it could foresee one.
    const bool foreseen = path.threads().instruction(path.running).configures &&
                          access.base.kind == Operand::Kind::immediate;
    if (!which || (value && !which->is_writable()) || (which->configures() && !foreseen)) {
      return path.stray({.kind = Fault::Kind::address, .value = address, .text = access.name},
                        value.has_value());
    }
    // A write must not read, since reading may latch.
    const Word word = value ? *value >> i * word_bits : read_word(path, *which);
    if (value && !write_word(path, *which, word)) {
      throw Fault{.kind = Fault::Kind::register_value,
                  .value = word,
                  .bound = address,
                  .text = access.name};
    }
    if (Witness* witness = path.witness)
      value ? witness->wrote(*which, word) : witness->read(path, *which, word);
    bits |= Bits{word} << i * word_bits;
  }
  return wrap(element.type, bits);
}

Tick run_on_registers(Datapath& path, const Decoded& instruction) {
  // The router shares its configuration with the core, so here the core may not be ahead of it.
  if (instruction.configures && path.time > path.moment.now) return path.time;
  if (instruction.id && path.witness == nullptr) {
    path.frame.write(instruction.destination, read_word(path, {*instruction.id}));
  } else if (instruction.op == Op::read_register) {
    path.frame.write(instruction.destination, use_registers(path, instruction.a, std::nullopt));
  } else {
    use_registers(path, instruction.destination, path.frame.read(instruction.a));
  }
  path.count(instruction);
  return path.retire(instruction.cycles);
}

}  // namespace weft::fabric
