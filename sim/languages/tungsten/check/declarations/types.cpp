#include "languages/tungsten/check/declarations/types.hpp"

#include <algorithm>

#include "languages/tungsten/check/checker.hpp"

namespace weft::tungsten {

namespace {

/// Keeps sizes and offsets well within 32 bits. The machine's own budget is checked later.
constexpr std::int64_t max_object_words = std::int64_t{1} << 28;

void check_words(std::int64_t words, const std::string& name, const Span& span) {
  if (words <= max_object_words) return;
  fail(Code{"memory-budget"}, span, "`{}` takes over {} words, far more than a PE's memory", name,
       max_object_words);
}

std::int32_t round_up(std::int32_t words, int alignment) {
  return (words + alignment - 1) / alignment * alignment;
}

void add_field(Record& record, Field field) {
  const auto [same, added] = record.positions.try_emplace(field.name, record.fields.size());
  if (!added) {
    throw Error(
        error(Code{"duplicate-name"}, field.span, "field `{}` is already declared", field.name)
            .with_note("the first declaration is here", record.fields[same->second].span));
  }
  const Record* inner = field.type.record;
  record.members += 1 + (inner != nullptr ? inner->members : 0);
  record.depth = std::max(record.depth, inner != nullptr ? inner->depth + 1 : 1);
  if (record.depth > max_nesting || record.members > max_record_members) {
    fail(Code{"too-large"}, field.span, "a record may hold {} fields in all, nested {} deep",
         max_record_members, max_nesting);
  }
  record.fields.push_back(std::move(field));
}

/// Makes room for a member, and gives its offset.
std::int32_t reserve(Record& record, const DataType& type, const Span& span) {
  const std::int32_t offset = record.is_union ? 0 : round_up(record.words, type.alignment());
  record.words = std::max(record.words, offset + type.words());
  record.alignment = std::max(record.alignment, type.alignment());
  check_words(record.words, record.name, span);
  return offset;
}

}  // namespace

Type TypeResolver::scalar_type(const std::string& name, const Span& span) {
  const DataType type = named_type(name, span);
  if (type.is_scalar()) return type.scalar;
  fail(Code{"type-mismatch"}, span, "a scalar type is needed here, not `{}`", to_string(type));
}

std::optional<Type> TypeResolver::optional_scalar(const ast::TypeName& name) {
  return name.given() ? std::optional(scalar_type(name.name, name.span)) : std::nullopt;
}

DataType TypeResolver::base_type(const ast::TypeName& name) {
  if (!name.definition) return named_type(name.name, name.span, name.is_tag);
  const Record*& record = scopes_.current()->records[name.definition.get()];
  if (record == nullptr) record = &define_record(name);
  return {.record = record};
}

DataType TypeResolver::declared_type(const ast::Declaration& declaration,
                                     const ast::Declarator& declarator) {
  if (!declaration.type.given())
    fail(Code{"bad-declaration"}, declarator.span, "`{}` needs a type", declarator.name);
  DataType type = base_type(declaration.type);
  if (type.shape.size() + declarator.dimensions.size() > max_dimensions)
    fail(Code{"bad-size"}, declarator.span, "an array has at most {} dimensions", max_dimensions);
  // An empty dimension counts as one here, so that no product of the others can overflow.
  std::int64_t words = std::max(type.element_words(), 1);
  for (const std::int32_t size : type.shape) words *= std::max(size, 1);
  for (std::size_t i = declarator.dimensions.size(); i-- > 0;) {
    const ast::ExprPtr& written = declarator.dimensions[i];
    if (!written && i > 0)
      fail(Code{"bad-size"}, declarator.span, "only the first dimension may be left empty");
    const std::int64_t size =
        written ? dimension(*written) : initializers_.count_rows(declarator, type);
    words *= std::max<std::int64_t>(size, 1);
    check_words(words, declarator.name, declarator.span);
    type.shape.insert(type.shape.begin(), static_cast<std::int32_t>(size));
  }
  return type;
}

DataType TypeResolver::named_type(const std::string& name, const Span& span, bool is_tag) {
  const Space space = is_tag ? Space::tag : Space::alias;
  if (const std::optional<Type> scalar = ast::builtin_type(name); scalar && !is_tag)
    return {*scalar};
  const Entity* entity = scopes_.find(space, name);
  if (entity == nullptr) entity = scopes_.find(is_tag ? Space::alias : Space::tag, name);
  if (entity == nullptr && name == "u64" && !is_tag) return descriptor_type();
  if (entity == nullptr) scopes_.unknown(space, name, span);
  return std::get<DataType>(*entity);
}

const Record& TypeResolver::define_record(const ast::TypeName& name) {
  const Nesting nesting = builder_.descend(name.span);
  const bool is_union = name.definition->is_union;
  Record record{.name = std::string(is_union ? "union" : "struct") +
                        (name.name.empty() ? "" : " " + name.name),
                .is_union = is_union};
  for (const ast::Declaration& declaration : name.definition->fields) {
    // A record with neither tag nor name lends its fields to this one, as in C.
    if (declaration.declarators.empty() && declaration.type.name.empty()) {
      const DataType inner = base_type(declaration.type);
      const std::int32_t start = reserve(record, inner, declaration.type.span);
      for (Field field : inner.record->fields) {
        field.offset += start;
        add_field(record, std::move(field));
      }
    }
    for (const ast::Declarator& declarator : declaration.declarators) {
      if (declaration.role > Role::constant || declarator.initializer || declarator.address ||
          declarator.bank) {
        fail(Code{"bad-declaration"}, declarator.span,
             "a field has only a type, a name and dimensions");
      }
      const DataType type = declared_type(declaration, declarator);
      add_field(record,
                {declarator.name, declarator.span, type, reserve(record, type, declarator.span)});
    }
  }
  record.words = round_up(record.words, record.alignment);
  return builder_.tree().records.emplace_back(std::move(record));
}

std::int32_t TypeResolver::dimension(const ast::Expr& size) {
  const std::int64_t value = expressions_.constant_integer(size);
  if (value < 0) fail(Code{"bad-size"}, size.span, "this size is {}, which is negative", value);
  return static_cast<std::int32_t>(std::min(value, max_object_words + 1));
}

}  // namespace weft::tungsten
