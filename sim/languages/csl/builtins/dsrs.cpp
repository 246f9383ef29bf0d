// The builtins for DSRs. Each is a long vector descriptor among the registers.
#include "languages/csl/builtins/builtins.hpp"
#include "languages/csl/builtins/settings.hpp"
#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/evaluate/operators.hpp"
#include "languages/csl/lower/operations.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

constexpr int dsrs_in_a_file = 48;
constexpr int extended_registers = 8;

Value get_dsr(const Use& use) {
  const Type* type = use.type(0);
  if (!is_dsr(type)) use.unit.expected("a type of DSR", {type});
  const Value given = use.known(1);
  return is_dsr(given.type) ? given.as(type)
                            : Value{type, Int{use.integer(1, 0, dsrs_in_a_file - 1)}};
}

/// Weft's DSRs have room for all that these would hold.
Value get_extension(const Use& use) {
  return {use.unit.types.called(use.node.text.substr(5)),
          Int{use.integer(0, 0, extended_registers - 1)}};
}

/// A descriptor at full length, with what `@load_to_dsr` adds to it.
Value as_loaded(Unit& unit, const Value& descriptor, const Value& options) {
  namespace layout = vector_descriptor;
  const Settings settings(unit, options);
  settings.allow({"async", "activate", "unblock", "on_control", "save_address", "single_step",
                  "ut_id", "priority"});
  std::vector<Value> words;
  for (std::int64_t i = 0; i < descriptor.type->part_count(); ++i)
    words.push_back(part_of(descriptor, i));
  words.resize(layout::long_words, unit.word(0));
  const bool is_async = settings.flag("async");
  const Word more = (settings.flag("save_address") ? layout::keeps_place : 0) |
                    (is_async ? layout::asynchronous : 0);
  if (more != 0)
    words[layout::form] = apply(unit, Sign::bit_or, words[layout::form], unit.word(more));
  if (is_async) {
    const std::optional<Value> microthread = settings.get("ut_id");
    const std::optional<Value> on_control = settings.get("on_control");
    words[layout::microthread] =
        microthread ? as_word(unit, *microthread) : unit.word(layout::unnamed);
    words[layout::on_end] = action_in(unit, options).value_or(unit.word(0));
    if (on_control) words[layout::on_control] = action_in(unit, *on_control).value_or(unit.word(0));
  }
  return make_parts(unit.types.mem4d, std::move(words));
}

/// The descriptor is the argument at `place`. Between it and the DSR come the other registers.
template <std::size_t place>
Value load_to_dsr(const Use& use) {
  Unit& unit = use.unit;
  const std::int32_t address = address_of_dsr(unit, use.known(0));
  for (std::size_t i = 1; i < place; ++i) use.known(i);
  const Value descriptor = use.value(place);
  if (!descriptor.type->is(Type::Kind::descriptor)) unit.expected("a DSD", descriptor);
  const Value options = use.record(place + 1);
  now_or_at_start(unit, [=, &unit, is_initial = unit.is_comptime] {
    const Value words = as_loaded(unit, descriptor, options);
    if (is_initial) return write_initial(unit, 2 * std::int64_t{address}, words);
    const bool is_short = descriptor.type->part_count() == vector_descriptor::short_words;
    const int count = is_short ? vector_descriptor::on_control + 1 : vector_descriptor::long_words;
    // The hardware loads a DSR with one instruction.
    for (int i = 0; i < count; ++i) {
      unit.code().move(direct(MachineType::u16, address + i), operand_of(unit, part_of(words, i)),
                       i == 0 ? Purpose::ordinary : Purpose::elided);
    }
  });
  return unit.none();
}

Value set_dsr_base_addr(const Use& use) {
  Unit& unit = use.unit;
  const Place dsr = place_of_dsr(unit, use.known(0));
  store(unit, dsr.part(vector_descriptor::address), as_word(unit, pointer_at(unit, use.node[1])));
  return unit.none();
}

constexpr auto of_dsrs = std::to_array<Builtin>({
    {"@get_dsr", 2, 2, get_dsr},
    {"@get_xdsr", 1, 1, get_extension},
    {"@get_sr", 1, 1, get_extension},
    {"@load_to_dsr", 2, 3, load_to_dsr<1>},
    {"@load_to_dsr_xdsr", 3, 4, load_to_dsr<2>},
    {"@load_to_dsr_xdsr_sr", 4, 5, load_to_dsr<3>},
    {"@set_dsr_base_addr", 2, 2, set_dsr_base_addr},
});

}  // namespace

std::span<const Builtin> dsr_builtins() { return of_dsrs; }

bool is_dsr(const Type* type) {
  return type->is(Type::Kind::handle) && type->name.starts_with("dsr_");
}

std::int32_t address_of_dsr(Unit& unit, const Value& dsr) {
  if (!is_dsr(dsr.type)) unit.expected("a DSR", dsr);
  const std::string& type = dsr.type->name;
  const std::string name = fmt::format("{} {}", type.substr(type.rfind('_') + 1), dsr.integer());
  return named_registers(unit, name, vector_descriptor::long_words);
}

Place place_of_dsr(Unit& unit, const Value& dsr) {
  const auto variable = std::make_shared<Variable>(
      Variable{.name = "a DSR", .type = unit.types.mem4d, .is_stored = true});
  unit.addresses[variable] = 2 * address_of_dsr(unit, dsr);
  return place_of(variable);
}

}  // namespace weft::csl
