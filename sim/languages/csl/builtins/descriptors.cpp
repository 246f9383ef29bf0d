// The builtins that make and change DSDs. A DSD is the words of a vector descriptor, each of which
// the compiler may know or not.
#include "languages/csl/builtins/builtins.hpp"
#include "languages/csl/builtins/settings.hpp"
#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/evaluate/operators.hpp"
#include "languages/csl/lower/operations.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

namespace words = vector_descriptor;

constexpr Word form_of(words::Kind kind) { return static_cast<Word>(kind); }

const Type* innermost_of(const Type* pointer) {
  const Type* element = pointer->element;
  return element->is(Type::Kind::array) ? element->element : element;
}

/// The fields of a memory DSD, whether they stand by themselves or within `.tensor_access`.
class Walk {
 public:
  Walk(Unit& unit, const Settings& own)
      : unit_(unit),
        own_(own),
        access_(unit, own.get("tensor_access").value_or(make_record(unit, {}))) {
    own.allow({"tensor_access", "base_address", "offset", "stride", "extent",
               "wavelet_index_offset", "wraparound"});
    base_ = of("base_address").require("base_address");
    if (!base_.type->is(Type::Kind::pointer)) unit.expected("a pointer", base_);
    refuse_packed(unit, base_.type->element);
  }

  const Value& base() const { return base_; }
  Word flags() const { return own_.flag("wavelet_index_offset") ? words::indexed : 0; }
  Value address_after(const Value& elements) const {
    return as_word(unit_, advanced(unit_, base_, elements, innermost_of(base_.type)->bytes));
  }
  Value address() const {
    return address_after(of("offset").get("offset").value_or(unit_.word(0)));
  }
  /// From the outside in.
  std::vector<Value> extents() const { return items_of(of("extent").require("extent")); }
  /// From the inside out.
  std::vector<Value> strides(std::size_t levels) const {
    const std::optional<Value> given = of("stride").get("stride");
    std::vector<Value> all = given ? items_of(*given) : std::vector(levels, unit_.word(1));
    if (all.size() != levels) unit_.fail(Code{"csl-type"}, "each extent needs one stride");
    return all;
  }

 private:
  const Settings& of(std::string_view name) const {
    if (own_.has(name) && access_.has(name))
      unit_.fail(Code{"csl-type"}, "`.{}` is given twice", name);
    return own_.has(name) ? own_ : access_;
  }

  std::vector<Value> items_of(const Value& value) const {
    if (!value.type->is_tuple()) return {value};
    std::vector<Value> items;
    for (std::int64_t i = 0; i < value.type->part_count(); ++i) items.push_back(part_of(value, i));
    return items;
  }

  Unit& unit_;
  Settings own_;
  Settings access_;
  Value base_;
};

Value memory_descriptor(Unit& unit, const Type* type, const Settings& settings) {
  const Walk walk(unit, settings);
  const std::vector<Value> extents = walk.extents();
  const std::size_t most = type == unit.types.mem4d ? max_vector_ranges : 1;
  if (extents.empty() || extents.size() > most)
    unit.fail(Code{"csl-type"}, "a `{}` cannot have {} dimensions", type->name, extents.size());
  const std::vector<Value> strides = walk.strides(extents.size());
  const words::Kind kind = type == unit.types.mem1d  ? words::Kind::memory
                           : type == unit.types.ring ? words::Kind::ring
                                                     : words::Kind::nest;
  Value made = make_descriptor(
      unit, type, form_of(kind) | walk.flags(),
      {walk.address(), length_word(unit, extents.back()), as_word(unit, strides[0])});
  if (kind == words::Kind::ring) {
    const Type& array = *walk.base().type->element;
    const Value lap = array.is(Type::Kind::array) && !settings.has("wraparound")
                          ? unit.number(array.part_count())
                          : settings.require("wraparound");
    made = with_word(made, words::ring_start, as_word(unit, walk.base()));
    return with_word(made, words::ring_end, walk.address_after(lap));
  }
  for (std::size_t level = 1; level < most; ++level) {
    const bool is_used = level < extents.size();
    const int outer = static_cast<int>(level) - 1;
    made =
        with_word(made, words::outer_lengths + outer,
                  is_used ? length_word(unit, extents[extents.size() - 1 - level]) : unit.word(1));
    if (is_used) made = with_word(made, words::outer_jumps + outer, as_word(unit, strides[level]));
  }
  return made;
}

Word fabric_flags(const Settings& settings) {
  Word flags = 0;
  for (const auto& [name, bit] : {std::pair{"control", words::control},
                                  {"wavelet_index_offset", words::indexed},
                                  {"advance_switch", words::advances_switch},
                                  {"control_transform", words::marks_control}}) {
    if (settings.flag(name)) flags |= bit;
  }
  const std::optional<int> mode = settings.choice(
      "simd_mode", {"no_simd", "simd_off", "simd_32", "simd_64", "simd_32_or_64", "simd_max"});
  if (mode >= 2) flags |= words::packed;
  if (const std::optional<int> source = settings.choice("zero", {"first_source", "second_source"}))
    flags |= *source == 0 ? words::clears_first : words::clears_second;
  return flags;
}

/// On wse3 a queue has the color that it was bound to, whatever the DSD says. On wse2 the DSD's
/// counts.
Value fabric_descriptor(Unit& unit, const Type* type, const Settings& settings) {
  const Side side = type == unit.types.fabric_in ? Side::input : Side::output;
  const char* queue_name = side == Side::input ? "input_queue" : "output_queue";
  settings.allow({"extent", "fabric_color", queue_name, "control", "wavelet_index_offset",
                  "advance_switch", "control_transform", "simd_mode", "zero", "priority"});
  std::optional<Value> color = settings.get("fabric_color");
  std::optional<Value> queue = settings.get(queue_name);
  if (!color && !queue)
    unit.fail(Code{"csl-type"}, "this needs `.fabric_color` or `.{}`", queue_name);
  if (queue) queue = coerce(unit, *queue, unit.types.called(queue_name));
  if (color && !color->type->is_integer()) color = coerce(unit, *color, unit.types.color);
  Resources::Channels& channels = unit.resources.side(side);
  const CoreSpec& core = unit.program.machine.core;
  const auto queues = std::ssize(side == Side::input ? core.input_queues : core.output_queues);
  const bool knows_queue = queue && queue->is_known();

  if (color && color->is_known()) {
    const int number = static_cast<int>(as_word(unit, *color).integer());
    const int depth_from = knows_queue ? static_cast<int>(queue->integer()) : 0;
    if (knows_queue) channels.implied.try_emplace(depth_from, number, unit.at->span);
    if (!unit.program.is_wse3() || !knows_queue) use_color(unit, side, number, depth_from);
    if (!queue) queue = unit.word(number % queues);
  } else if (color) {
    channels.has_color_of_the_run = true;
  }
  const bool names_queue = settings.has(queue_name);
  const bool color_counts = color && (!unit.program.is_wse3() || !names_queue);
  const words::Kind kind = side == Side::input ? words::Kind::input : words::Kind::output;
  return make_descriptor(unit, type, form_of(kind) | fabric_flags(settings),
                         {queue ? as_word(unit, *queue) : unit.word(0),
                          length_word(unit, settings.get("extent").value_or(unit.word(0))),
                          color_counts ? as_word(unit, *color) : unit.word(words::unnamed)});
}

Value get_dsd(const Use& use) {
  Unit& unit = use.unit;
  const Type* type = use.type(0);
  if (!type->is(Type::Kind::descriptor)) unit.expected("a type of DSD", {type});
  const Settings settings(unit, use.record(1));
  const bool is_fabric = type == unit.types.fabric_in || type == unit.types.fabric_out;
  return (is_fabric ? fabric_descriptor : memory_descriptor)(unit, type, settings);
}

Value descriptor_of(const Use& use, std::initializer_list<const Type*> types, const char* what) {
  Value descriptor = use.value(0);
  const Scoped at(use.unit.at, &use.node[0]);
  if (std::ranges::count(types, descriptor.type) == 0) use.unit.expected(what, descriptor);
  return descriptor;
}

Value memory_descriptor_of(const Use& use) {
  const Types& types = use.unit.types;
  return descriptor_of(use, {types.mem1d, types.mem4d, types.ring}, "a memory DSD");
}

Value set_dsd_base_addr(const Use& use) {
  Unit& unit = use.unit;
  const Value descriptor = memory_descriptor_of(use);
  return with_word(descriptor, words::address, as_word(unit, pointer_at(unit, use.node[1])));
}

Value increment_dsd_offset(const Use& use) {
  const Value descriptor = memory_descriptor_of(use);
  const Value count = use.value(1, use.unit.types.i16);
  return with_word(
      descriptor, words::address,
      advanced(use.unit, part_of(descriptor, words::address), count, use.type(2)->bytes));
}

Value set_dsd_length(const Use& use) {
  const Types& types = use.unit.types;
  const Value descriptor = descriptor_of(
      use, {types.mem1d, types.ring, types.fabric_in, types.fabric_out}, "a DSD of one dimension");
  return with_word(descriptor, words::length, length_word(use.unit, use.value(1, types.u16)));
}

Value set_dsd_stride(const Use& use) {
  const Value descriptor = descriptor_of(use, {use.unit.types.mem1d}, "a `mem1d_dsd`");
  return with_word(descriptor, words::stride, as_word(use.unit, use.value(1, use.unit.types.i16)));
}

constexpr auto of_descriptors = std::to_array<Builtin>({
    {"@get_dsd", 2, 2, get_dsd},
    {"@set_dsd_base_addr", 2, 2, set_dsd_base_addr},
    {"@increment_dsd_offset", 3, 3, increment_dsd_offset},
    {"@set_dsd_length", 2, 2, set_dsd_length},
    {"@set_dsd_stride", 2, 2, set_dsd_stride},
});

}  // namespace

Value length_word(Unit& unit, const Value& length) {
  if (length.is_known() && length.type->is_integer() &&
      (length.integer() < 0 || length.integer() > 0xffff))
    unit.fail(Code{"csl-range"}, "a length is from 0 to 65535, not {}", length.integer());
  return as_word(unit, length);
}

std::span<const Builtin> descriptor_builtins() { return of_descriptors; }

}  // namespace weft::csl
