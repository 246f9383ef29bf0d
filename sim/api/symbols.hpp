// From the name of a symbol to the PEs that hold it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "arrays/elements.hpp"
#include "image/image.hpp"

namespace weft {

/// A symbol and its PEs. These are indexed by their distinct y and x, so a region that is spread
/// out, or moved, is still an array that counts from 0. It points into its Image.
struct PlacedSymbol {
  std::string name;                      ///< As the user wrote it.
  std::vector<const Symbol*> by_kernel;  ///< Null for a kernel that none of its PEs runs.
  Grid<bool> holders;                    ///< One bit for each tile of the fabric.
  std::vector<int> xs;                   ///< Ascending.
  std::vector<int> ys;

  bool is_on(Coord pe) const { return holders.cells[holders.index(pe)]; }
  /// Its declaration. Throws Error unless the type and shape are the same on all its PEs.
  const Symbol& declaration() const;
};

/// An image's symbols and regions by name. It points into the image.
struct SymbolTable {
  explicit SymbolTable(const Image& of);

  const Image& image;
  std::vector<std::map<std::string_view, const Symbol*>> by_kernel;
  std::multimap<std::string_view, const NamedRegion*> regions;
};

/// Throws Error for a name that is unknown or ambiguous.
PlacedSymbol find_symbol(const SymbolTable& symbols, std::string_view name);
bool has_symbol(const SymbolTable& symbols, std::string_view name);

/// The indexes of the kernels that the region's PEs run.
std::vector<int> kernels_in(const Image& image, const NamedRegion& region);

/// A whole struct counts as 16-bit words.
ElementType element_type_of(const Symbol& symbol);

/// The address of each element, last dimension fastest.
std::vector<std::int32_t> element_addresses(const Symbol& symbol);
/// The address of each word of each element.
std::vector<std::int32_t> word_addresses(const Symbol& symbol);

}  // namespace weft
