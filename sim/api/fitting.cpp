#include "api/mapping.hpp"

namespace weft {
namespace {

Shape without_ones(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

/// Dimensions of length 1 cannot change the order of elements, so they may be left out. A table
/// read from text has only two dimensions: its rows stand for all of `wanted`'s but the last.
bool has_shape(const Array& values, const Shape& wanted) {
  if (without_ones(values.shape) == without_ones(wanted)) return true;
  return values.from_text && values.shape.size() == 2 && !wanted.empty() &&
         values.size() == element_count(wanted) && values.shape.back() == wanted.back();
}

Shape own_shape(const Mapping& mapping) { return {mapping.shape.begin() + 2, mapping.shape.end()}; }

}  // namespace

Mapping fit_elements(const SymbolTable& symbols, std::string_view symbol, const Array& values) {
  if (values.shape.empty()) return map_number(find_symbol(symbols, symbol));
  Mapping mapping = map_elements(find_symbol(symbols, symbol));
  if (has_shape(values, mapping.shape)) return mapping;
  if (has_shape(values, own_shape(mapping))) return broadcast(std::move(mapping));
  fail(Code{"wrong-shape"}, mapping.symbol.declaration().span,
       "`{}` takes {} of shape {}, or {} for every PE alike, but was given {} of "
       "shape {}",
       symbol, to_string(mapping.type), shape_text(mapping.shape), shape_text(own_shape(mapping)),
       to_string(values.type), shape_text(values.shape));
}

Mapping fit_raw(const SymbolTable& symbols, std::string_view symbol, std::size_t bytes) {
  Mapping mapping = map_words(find_symbol(symbols, symbol));
  const std::size_t all = element_count(mapping.shape) * sizeof(Word);
  const std::size_t one = mapping.offsets.size() * sizeof(Word);
  if (bytes == all) return mapping;
  if (bytes == one) return broadcast(std::move(mapping));
  fail(Code{"wrong-shape"}, mapping.symbol.declaration().span,
       "`{}` takes {} raw bytes for its {}x{} PEs, or {} for every PE alike, but was "
       "given {}",
       symbol, all, mapping.shape[1], mapping.shape[0], one, bytes);
}

Mapping fit_field(const SymbolTable& symbols, std::string_view symbol, const Array& field) {
  PlacedSymbol placed = find_symbol(symbols, symbol);
  const std::size_t rows = placed.ys.size();
  const std::size_t columns = placed.xs.size();
  if (field.shape.size() != 2 || field.size() == 0 || field.shape[0] % rows != 0 ||
      field.shape[1] % columns != 0) {
    fail(Code{"wrong-shape"}, {},
         "a field of shape {} cannot be cut into equal blocks for the {} rows and {} "
         "columns of PEs that hold `{}`",
         shape_text(field.shape), rows, columns, symbol);
  }
  return map_field(std::move(placed), {field.shape[1] / columns, field.shape[0] / rows});
}

}  // namespace weft
