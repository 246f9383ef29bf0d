#include "languages/csl/values/type.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/interner.hpp"
#include "base/text/read_number.hpp"
#include "image/vector_operation.hpp"

namespace weft::csl {
namespace {

constexpr int most_integer_bits = 64;

std::int64_t rounded_up(std::int64_t bytes, int unit) { return (bytes + unit - 1) / unit * unit; }

void lay_out_fields(Type& type) {
  std::int64_t end = 0;
  for (Field& field : type.fields) {
    field.offset = type.is_union ? 0 : rounded_up(end, field.type->alignment);
    end = std::max(end, field.offset + field.type->bytes);
    type.alignment = std::max(type.alignment, field.type->alignment);
    type.is_comptime_only |= field.type->is_comptime_only;
    type.needs_memory |= field.type->needs_memory || type.is_union;
  }
  type.is_comptime_only |= type.fields.empty();
  type.bytes = rounded_up(std::max<std::int64_t>(end, 1), type.alignment);
}

void lay_out(Type& type) {
  for (const Field& field : type.fields) {
    if (field.type != nullptr) type.nesting = std::max(type.nesting, field.type->nesting + 1);
  }
  if (type.element != nullptr) type.nesting = std::max(type.nesting, type.element->nesting + 1);

  if (type.is(Type::Kind::array)) {
    type.alignment = std::max(type.element->alignment, 2);
    type.bytes = rounded_up(std::max<std::int64_t>(type.part_count() * type.element->bytes, 1), 2);
    type.is_comptime_only = type.element->is_comptime_only;
    type.needs_memory = true;
  } else if (type.has_parts()) {
    lay_out_fields(type);
  } else if (type.is(Type::Kind::enumeration)) {
    type.bytes = type.alignment = type.element->alignment;
  } else if (type.bits > 0) {
    type.bytes = type.alignment = static_cast<int>(std::bit_ceil((type.bits + 7U) / 8));
  }
}

std::string fields_text(const Type& type) {
  std::vector<std::string> texts;
  for (const Field& field : type.fields) {
    const bool both = !field.name.empty() && field.type != nullptr;
    texts.push_back(field.name + (both ? ": " : "") +
                    (field.type != nullptr ? to_string(field.type) : ""));
    if (texts.back().size() > 60) texts.back() = field.name + ": …";
  }
  return fmt::to_string(fmt::join(texts, ", "));
}

}  // namespace

std::int64_t Type::part_count() const {
  if (!is(Kind::array)) return std::ssize(fields);
  return std::reduce(lengths.begin(), lengths.end(), std::int64_t{1}, std::multiplies{});
}

std::optional<int> Type::find_field(std::string_view field) const {
  const auto found = std::ranges::find(fields, field, &Field::name);
  if (found == fields.end()) return std::nullopt;
  return found - fields.begin();
}

int Type::bit_size() const {
  if (is(Kind::boolean)) return 1;
  if (is(Kind::enumeration)) return element->bits;
  if (is(Kind::pointer) || is(Kind::handle)) return 16;
  if (!is_packed) return bits;
  int total = 0;
  for (const Field& field : fields) total = (is_union ? 0 : total) + field.type->bit_size();
  return total;
}

MachineType Type::held() const {
  if (is(Kind::enumeration)) return element->held();
  if (is(Kind::floating)) return bits == 16 ? MachineType::f16 : MachineType::f32;
  if (bits > 16) return is_signed ? MachineType::i32 : MachineType::u32;
  return is_signed ? MachineType::i16 : MachineType::u16;
}

std::string to_string(const Type* type) {
  if (!type->name.empty()) return type->name;
  switch (type->kind) {
    case Type::Kind::array:
      return fmt::format("[{}]{}", fmt::join(type->lengths, ", "), to_string(type->element));
    case Type::Kind::pointer:
      return fmt::format("{}{}{}", type->is_many ? "[*]" : "*", type->is_const ? "const " : "",
                         to_string(type->element));
    case Type::Kind::function:
      return fmt::format("{}({}) {}", type->is_task ? "task" : "fn", fields_text(*type),
                         to_string(type->element));
    case Type::Kind::range: return fmt::format("range({})", to_string(type->element));
    case Type::Kind::enumeration: return fmt::format("enum {{ {} }}", fields_text(*type));
    default:
      return fmt::format("{} {{ {} }}", type->is_union ? "union" : "struct", fields_text(*type));
  }
}

Types::Types() {
  using Kind = Type::Kind;
  const auto fixed = [&](Kind kind, const char* name) {
    return built_in({.kind = kind, .name = name, .is_comptime_only = true});
  };
  const auto number_of = [&](const char* name) {
    return built_in({.kind = Kind::handle, .name = name});
  };
  void_ = fixed(Kind::void_, "void");
  never = fixed(Kind::never, "noreturn");
  comptime_int = fixed(Kind::comptime_int, "comptime_int");
  comptime_float = fixed(Kind::comptime_float, "comptime_float");
  type = fixed(Kind::type, "type");
  string = fixed(Kind::string, "comptime_string");
  module = fixed(Kind::module, "imported_module");
  any_function = fixed(Kind::function, "generic function");
  fixed(Kind::any, "anytype");
  fixed(Kind::any_record, "comptime_struct");
  fixed(Kind::opaque, "anyopaque");
  fifo = fixed(Kind::handle, "fifo_dsd");
  for (const char* name :
       {"dsr_dest", "dsr_src0", "dsr_src1", "dsr_fifo_dest", "dsr_fifo_src1", "xdsr", "sr"})
    fixed(Kind::handle, name);

  boolean = built_in({.kind = Kind::boolean, .name = "bool"});
  u8 = integer(8, false);
  i16 = integer(16, true);
  u16 = integer(16, false);
  i32 = integer(32, true);
  u32 = integer(32, false);
  f16 = built_in({.kind = Kind::floating, .name = "f16", .bits = 16});
  f32 = built_in({.kind = Kind::floating, .name = "f32", .bits = 32});
  for (const char* name : {"bf16", "cb16"})
    built_in({.kind = Kind::floating, .name = name, .bits = 16});

  direction = number_of("direction");
  color = number_of("color");
  local_task = number_of("local_task_id");
  data_task = number_of("data_task_id");
  control_task = number_of("control_task_id");
  input_queue = number_of("input_queue");
  output_queue = number_of("output_queue");
  microthread = number_of("ut_id");

  const auto words = [&](const char* name, int count) {
    return built_in(
        {.kind = Kind::descriptor, .name = name, .fields = std::vector(count, Field{.type = u16})});
  };
  mem1d = words("mem1d_dsd", vector_descriptor::short_words);
  mem4d = words("mem4d_dsd", vector_descriptor::long_words);
  ring = words("circbuf_dsd", vector_descriptor::long_words);
  fabric_in = words("fabin_dsd", vector_descriptor::short_words);
  fabric_out = words("fabout_dsd", vector_descriptor::short_words);
}

const Type* Types::intern(Type wanted) {
  lay_out(wanted);
  std::uint64_t hash = hash_of(wanted.kind, wanted.element, wanted.origin, wanted.bytes);
  for (const Field& field : wanted.fields) hash = hash_of(hash, field.name, field.type);
  for (auto [same, end] = by_hash_.equal_range(hash); same != end; ++same) {
    if (*same->second == wanted) return same->second;
  }
  return by_hash_.emplace(hash, &all_.emplace_back(std::move(wanted)))->second;
}

const Type* Types::built_in(Type wanted) {
  const Type* made = intern(std::move(wanted));
  return by_name_[made->name] = made;
}

const Type* Types::called(const std::string& name) {
  if (const auto found = by_name_.find(name); found != by_name_.end()) return found->second;
  if (name[0] != 'i' && name[0] != 'u') return nullptr;
  int bits = 0;
  const char* end = name.data() + name.size();
  const bool is_integer = read_number(name.data() + 1, end, bits).ptr == end;
  return is_integer && bits > 0 && bits <= most_integer_bits ? integer(bits, name[0] == 'i')
                                                             : nullptr;
}

std::vector<std::string> Types::names() const {
  std::vector<std::string> all;
  for (const auto& [name, named] : by_name_) all.push_back(name);
  std::ranges::sort(all);
  return all;
}

const Type* Types::integer(int bits, bool is_signed) {
  Type wanted{.kind = Type::Kind::integer,
              .name = fmt::format("{}{}", is_signed ? 'i' : 'u', bits),
              .bits = bits,
              .is_signed = is_signed};
  if (wanted.is_wide()) wanted.fields.assign(2, {.type = u32});
  return built_in(std::move(wanted));
}

const Type* Types::array(const Type* element, std::vector<std::int64_t> lengths) {
  return intern({.kind = Type::Kind::array, .element = element, .lengths = std::move(lengths)});
}

const Type* Types::pointer(const Type* element, bool is_const, bool is_many) {
  return intern(
      {.kind = Type::Kind::pointer, .is_const = is_const, .is_many = is_many, .element = element});
}

const Type* Types::range(const Type* element) {
  return intern({.kind = Type::Kind::range,
                 .element = element,
                 .fields = std::vector(3, Field{.type = element})});
}

}  // namespace weft::csl
