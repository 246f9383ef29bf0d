// The builtins for FIFOs.
#include "languages/csl/builtins/builtins.hpp"
#include "languages/csl/builtins/settings.hpp"
#include "languages/csl/lower/operations.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

VectorFifo::Shortage shortage_of(const Settings& settings, std::string_view name) {
  return static_cast<VectorFifo::Shortage>(
      settings.choice(name, {"test_or_suspend", "terminate", "suspend", "fault"}).value_or(0));
}

Value allocate_fifo(const Use& use) {
  Unit& unit = use.unit;
  const Value buffer = pointer_at(unit, use.node[0]);
  const Type& array = *buffer.type->element;
  if (buffer.get<Address>() == nullptr || !array.is(Type::Kind::array))
    unit.expected("a global array", buffer);
  const Settings settings(unit, use.record(1));
  settings.allow({"activate_push", "activate_pop", "empty_action", "full_action", "dest", "src",
                  "xdsr", "priority", "simd_mode"});
  Kernel& kernel = unit.builder.kernel;
  const auto index = static_cast<std::int32_t>(kernel.fifos.size());
  kernel.fifos.push_back({buffer.get<Address>()->variable->name, MachineType::u16,
                          static_cast<std::int32_t>(bits_of(unit, buffer) / 2),
                          static_cast<std::int32_t>(array.bytes / 2), unit.builder.permanent(4)});
  kernel.vector_fifos.push_back({index, unit.builder.permanent(2),
                                 shortage_of(settings, "empty_action"),
                                 shortage_of(settings, "full_action")});
  for (const auto& [name, field] : {std::pair{"activate_push", &VectorFifo::after_push},
                                    {"activate_pop", &VectorFifo::after_pop}}) {
    const std::optional<Value> task = settings.get(name);
    if (!task) continue;
    if (!task->is_known())
      unit.fail(Code{"csl-comptime"}, "`.{}` must be known at compile time", name);
    now_or_at_start(unit, [&unit, index, action_of = field, activated = *task] {
      unit.builder.kernel.vector_fifos[index].*action_of =
          action::activate + static_cast<Word>(task_index(unit, activated).integer());
    });
  }
  Value fifo{unit.types.fifo, Int{index}};
  for (const char* name : {"dest", "src"}) {
    if (const std::optional<Value> dsr = settings.get(name))
      write_initial(unit, 2 * std::int64_t{address_of_dsr(unit, *dsr)},
                    descriptor_of_fifo(unit, fifo));
  }
  return fifo;
}

template <int side>
Value set_fifo_length(const Use& use) {
  Unit& unit = use.unit;
  const std::size_t index = use.handle(0, unit.types.fifo);
  if (index >= unit.builder.kernel.vector_fifos.size())
    unit.fail(Code{"csl-comptime"}, "this FIFO was not made for this PE");
  const Value length = length_word(unit, use.value(1, unit.types.u16));
  const Operand word =
      direct(MachineType::u16, unit.builder.kernel.vector_fifos[index].lengths + side);
  now_or_at_start(unit, [&unit, word, length] {
    unit.code().move(word, operand_of(unit, length), Purpose::ordinary);
  });
  return unit.none();
}

constexpr auto of_fifos = std::to_array<Builtin>({
    {"@allocate_fifo", 1, 2, allocate_fifo},
    {"@set_fifo_read_length", 2, 2, set_fifo_length<0>},
    {"@set_fifo_write_length", 2, 2, set_fifo_length<1>},
});

}  // namespace

std::span<const Builtin> fifo_builtins() { return of_fifos; }

}  // namespace weft::csl
