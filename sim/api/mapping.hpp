// Which element of a host array belongs at which address of which PE. Loading and reading back
// share one description, whose size does not grow with the number of PEs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "api/symbols.hpp"
#include "engine/engine.hpp"
#include "weft/weft.hpp"

namespace weft {

/// On the PE in row r and column c of its symbol, `addresses[kernel][k]` holds the array's element
/// r * row_stride + c * column_stride + offsets[k].
struct Mapping {
  PlacedSymbol symbol;
  ElementType type = ElementType::f32;
  bool of_halves = false;  ///< The PEs hold as f16 what the array holds as f32.
  Shape shape;             ///< Of the host's array.
  std::size_t row_stride = 0;
  std::size_t column_stride = 0;
  std::vector<std::size_t> offsets;
  std::vector<std::vector<std::int32_t>> addresses;  ///< Each ascending.
};

/// To (rows of PEs, columns of PEs, the symbol's own dimensions).
Mapping map_elements(PlacedSymbol symbol);
/// To (rows of PEs, columns of PEs, the symbol's words).
Mapping map_words(PlacedSymbol symbol);
/// To a field of such blocks. Throws Error unless the symbol is the block, with or without a halo.
Mapping map_field(PlacedSymbol symbol, Block block);
/// Every element to one number. Throws Error for a whole struct.
Mapping map_number(PlacedSymbol symbol);

/// Makes a mapping by elements or words take one PE's part of the array for every PE.
Mapping broadcast(Mapping mapping);

/// Writes a PE's share of `values`, if it has one, into its memory.
void scatter(const Image& image, const Mapping& mapping, const Array& values, Coord pe,
             std::span<Word> memory);

/// Where a region does not fill its rows and columns, the gaps read as zero.
Array gather(const Image& image, const Mapping& mapping, const engine::Memories& memories);

// Checks that an array fits a symbol, and says how it would be spread over the PEs. Each function
// throws Error, with the expected and the actual shape, for one that does not fit.

/// A value for each PE, one PE's values for all, or a single number.
Mapping fit_elements(const SymbolTable& symbols, std::string_view symbol, const Array& values);

/// The words of every PE, or those of one for all.
Mapping fit_raw(const SymbolTable& symbols, std::string_view symbol, std::size_t bytes);

Mapping fit_field(const SymbolTable& symbols, std::string_view symbol, const Array& field);

}  // namespace weft
