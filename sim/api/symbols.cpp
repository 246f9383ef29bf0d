#include "api/symbols.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace weft {
namespace {

std::vector<Rect> whole_fabric(const Image& image) {
  return {{0, 0, image.kind_of.width, image.kind_of.height}};
}

/// Calls `visit(pe, kernel index)` for each PE with code in the rectangles.
template <class Visit>
void for_each_pe(const Image& image, const std::vector<Rect>& rects, Visit visit) {
  for (const Rect& rect : rects) {
    for (int y = rect.y; y < rect.y + rect.height; ++y) {
      for (int x = rect.x; x < rect.x + rect.width; ++x) {
        if (!image.kind_of.contains({x, y})) continue;
        if (const int kernel = image.kind_at({x, y}).kernel; kernel >= 0) visit({x, y}, kernel);
      }
    }
  }
}

std::vector<int> positions_of(const std::vector<bool>& used) {
  std::vector<int> positions;
  for (std::size_t position = 0; position < used.size(); ++position) {
    if (used[position]) positions.push_back(static_cast<int>(position));
  }
  return positions;
}

/// The PEs of the rectangles that have a variable of this name, if any does.
std::optional<PlacedSymbol> place(const SymbolTable& symbols, const std::vector<Rect>& rects,
                                  std::string_view variable) {
  const Image& image = symbols.image;
  std::vector<const Symbol*> declared;
  declared.reserve(image.kernels.size());
  for (const auto& of_kernel : symbols.by_kernel) {
    const auto found = of_kernel.find(variable);
    declared.push_back(found == of_kernel.end() ? nullptr : found->second);
  }

  PlacedSymbol placed{.by_kernel = std::vector<const Symbol*>(declared.size()),
                      .holders = {image.kind_of.width, image.kind_of.height, false}};
  std::vector<bool> columns(image.kind_of.width);
  std::vector<bool> rows(image.kind_of.height);
  for_each_pe(image, rects, [&](Coord pe, int kernel) {
    if (declared[kernel] == nullptr) return;
    placed.by_kernel[kernel] = declared[kernel];
    placed.holders.cells[placed.holders.index(pe)] = true;
    columns[pe.x] = true;
    rows[pe.y] = true;
  });
  placed.xs = positions_of(columns);
  placed.ys = positions_of(rows);
  if (placed.xs.empty()) return std::nullopt;
  return placed;
}

std::optional<PlacedSymbol> place_in_region(const SymbolTable& symbols, std::string_view name) {
  for (std::size_t dot = name.find('.'); dot != name.npos; dot = name.find('.', dot + 1)) {
    for (auto [region, end] = symbols.regions.equal_range(name.substr(0, dot)); region != end;
         ++region) {
      if (auto placed = place(symbols, region->second->rects, name.substr(dot + 1))) return placed;
    }
  }
  return std::nullopt;
}

/// Every "region.name" that there is.
std::vector<std::string> qualified_names(const Image& image) {
  std::vector<std::string> names;
  for (const NamedRegion& region : image.regions) {
    for (const int kernel : kernels_in(image, region)) {
      for (const Symbol& symbol : image.kernels[kernel].symbols) {
        names.push_back(region.name + "." + symbol.name);
      }
    }
  }
  return names;
}

[[noreturn]] void fail_unknown(const Image& image, std::string_view name) {
  std::vector<std::string> names = qualified_names(image);
  for (const Kernel& kernel : image.kernels) {
    for (const Symbol& symbol : kernel.symbols) names.push_back(symbol.name);
  }
  throw Error(error(Code{"unknown-symbol"}, {}, "the program has no symbol `{}`{}", name,
                    did_you_mean(name, names))
                  .with_note("the host sees file-level variables; `weft check --map` lists them"));
}

/// One source may be compiled for several sets of params, and is still one kernel to the user.
void check_one_kernel_declares(const SymbolTable& symbols, const PlacedSymbol& placed) {
  const Image& image = symbols.image;
  std::vector<std::string> kernels;
  Diagnostic problem =
      error(Code{"ambiguous-symbol"}, {}, "more than one kernel has a symbol `{}`", placed.name);
  for (std::size_t index = 0; index < image.kernels.size(); ++index) {
    const std::string& kernel = image.kernels[index].name;
    if (placed.by_kernel[index] == nullptr || std::ranges::count(kernels, kernel) > 0) continue;
    kernels.push_back(kernel);
    problem.notes.push_back({fmt::format("`{}` declares it here", kernel),  //
                             placed.by_kernel[index]->span});
  }
  if (kernels.size() < 2) return;

  std::string choices;
  for (const NamedRegion& region : image.regions) {
    if (!place(symbols, region.rects, placed.name)) continue;
    choices += fmt::format("{}`{}.{}`", choices.empty() ? "" : " or ", region.name, placed.name);
  }
  problem.notes.push_back({choices.empty()
                               ? "give its region a name in the layout, as in `name(r 'grid)`"
                               : "say which: " + choices});
  throw Error(std::move(problem));
}

}  // namespace

const Symbol& PlacedSymbol::declaration() const {
  const Symbol* first = nullptr;
  for (const Symbol* symbol : by_kernel) {
    if (symbol == nullptr) continue;
    if (first == nullptr) first = symbol;
    if (symbol->type == first->type && symbol->shape == first->shape &&
        symbol->element_words == first->element_words) {
      continue;
    }
    throw Error(error(Code{"uneven-symbol"}, symbol->span,
                      "`{}` does not have one type and shape on all its PEs", name)
                    .with_note("name each part of the layout, and address the parts one by one"));
  }
  return *first;
}

SymbolTable::SymbolTable(const Image& of) : image(of) {
  for (const Kernel& kernel : image.kernels) {
    auto& symbols = by_kernel.emplace_back();
    for (const Symbol& symbol : kernel.symbols) symbols.emplace(symbol.name, &symbol);
  }
  for (const NamedRegion& region : image.regions) regions.emplace(region.name, &region);
}

PlacedSymbol find_symbol(const SymbolTable& symbols, std::string_view name) {
  std::optional<PlacedSymbol> placed = place_in_region(symbols, name);
  const bool bare = !placed;
  if (bare) placed = place(symbols, whole_fabric(symbols.image), name);
  if (!placed) fail_unknown(symbols.image, name);
  placed->name = name;
  if (bare) check_one_kernel_declares(symbols, *placed);
  return std::move(*placed);
}

bool has_symbol(const SymbolTable& symbols, std::string_view name) {
  return place_in_region(symbols, name) || place(symbols, whole_fabric(symbols.image), name);
}

std::vector<int> kernels_in(const Image& image, const NamedRegion& region) {
  std::vector<bool> runs(image.kernels.size());
  for_each_pe(image, region.rects, [&](Coord, int kernel) { runs[kernel] = true; });
  return positions_of(runs);
}

ElementType element_type_of(const Symbol& symbol) {
  switch (symbol.type.value_or(Type::u16)) {
    case Type::f16:  // Arrays have no such type, so a Mapping converts it.
    case Type::f32: return ElementType::f32;
    case Type::i16: return ElementType::i16;
    case Type::u16: return ElementType::u16;
    case Type::i32: return ElementType::i32;
    case Type::u32:
    case Type::raw: break;
  }
  return ElementType::u32;
}

std::vector<std::int32_t> element_addresses(const Symbol& symbol) {
  std::vector<std::int32_t> addresses{symbol.address};
  for (std::size_t dimension = 0; dimension < symbol.shape.size(); ++dimension) {
    std::vector<std::int32_t> finer;
    for (const std::int32_t start : addresses) {
      for (std::int32_t index = 0; index < symbol.shape[dimension]; ++index) {
        finer.push_back(start + index * symbol.strides[dimension]);
      }
    }
    addresses = std::move(finer);
  }
  return addresses;
}

std::vector<std::int32_t> word_addresses(const Symbol& symbol) {
  std::vector<std::int32_t> addresses;
  for (const std::int32_t start : element_addresses(symbol)) {
    for (std::int32_t word = 0; word < symbol.element_words; ++word) {
      addresses.push_back(start + word);
    }
  }
  return addresses;
}

}  // namespace weft
