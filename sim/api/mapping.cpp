#include "api/mapping.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <optional>

#include "image/half.hpp"

namespace weft {
namespace {

static_assert(std::endian::native == std::endian::little, "words are copied as bytes");

/// How much is read from the PEs at a time, so that a wafer is never held twice.
constexpr std::size_t batch_words = std::size_t{1} << 18;

template <class Addresses>
std::vector<std::vector<std::int32_t>> for_each_kernel(const PlacedSymbol& symbol,
                                                       Addresses addresses_of) {
  std::vector<std::vector<std::int32_t>> addresses;
  addresses.reserve(symbol.by_kernel.size());
  for (const Symbol* declared : symbol.by_kernel) {
    addresses.push_back(declared != nullptr ? addresses_of(*declared)
                                            : std::vector<std::int32_t>{});
  }
  return addresses;
}

/// Each PE's part lies in one piece, and the parts follow one another.
Mapping map_in_order(PlacedSymbol symbol, ElementType type, const Shape& own,
                     std::vector<std::vector<std::int32_t>> addresses) {
  const std::size_t count = element_count(own);
  Mapping mapping{.type = type,
                  .shape = {symbol.ys.size(), symbol.xs.size()},
                  .row_stride = symbol.xs.size() * count,
                  .column_stride = count,
                  .offsets = std::vector<std::size_t>(count),
                  .addresses = std::move(addresses)};
  mapping.symbol = std::move(symbol);
  mapping.shape.insert(mapping.shape.end(), own.begin(), own.end());
  std::iota(mapping.offsets.begin(), mapping.offsets.end(), 0);
  return mapping;
}

Shape shape_of(const Symbol& symbol) { return {symbol.shape.begin(), symbol.shape.end()}; }

/// The width of the halo that makes the block as large as the symbol, which may be a flat array.
std::optional<std::size_t> halo_round(Block block, const Symbol& symbol) {
  const Shape shape = shape_of(symbol);
  const auto [shorter, longer] = std::minmax(block.rows, block.columns);
  if (!symbol.type || shorter == 0 || longer > element_count(shape)) return std::nullopt;
  for (std::size_t halo = 0;; ++halo) {
    const Shape padded{block.rows + 2 * halo, block.columns + 2 * halo};
    if (element_count(padded) > element_count(shape)) return std::nullopt;
    if (shape.size() == 2 ? padded == shape : element_count(padded) == element_count(shape)) {
      return halo;
    }
  }
}

std::size_t index_in(const std::vector<int>& positions, int position) {
  return std::ranges::lower_bound(positions, position) - positions.begin();
}

std::size_t first_element(const Mapping& mapping, Coord pe) {
  return index_in(mapping.symbol.ys, pe.y) * mapping.row_stride +
         index_in(mapping.symbol.xs, pe.x) * mapping.column_stride;
}

const std::vector<std::int32_t>& addresses_at(const Image& image, const Mapping& mapping,
                                              Coord pe) {
  return mapping.addresses[image.kind_at(pe).kernel];
}

/// Of an element, in a PE.
std::int32_t words_in_memory(const Mapping& mapping) {
  return mapping.of_halves ? 1 : static_cast<std::int32_t>(size_of(mapping.type) / sizeof(Word));
}

/// Visits each run of a PE's elements that lie together both in its memory and in the array: its
/// address, where it begins among the array's bytes, and how many bytes it has.
template <class Visit>
void for_each_run(const Image& image, const Mapping& mapping, Coord pe, const Visit& visit) {
  const std::size_t bytes = size_of(mapping.type);
  const std::int32_t words = words_in_memory(mapping);
  const std::vector<std::int32_t>& addresses = addresses_at(image, mapping, pe);
  const std::vector<std::size_t>& offsets = mapping.offsets;
  const std::size_t first = first_element(mapping, pe);
  for (std::size_t begin = 0, end = 1; begin < addresses.size(); begin = end++) {
    while (end < addresses.size() && addresses[end] == addresses[end - 1] + words &&
           offsets[end] == offsets[end - 1] + 1)
      ++end;
    visit(addresses[begin], (first + offsets[begin]) * bytes, (end - begin) * bytes);
  }
}

void read_batch(const Image& image, const Mapping& mapping, const engine::Memories& memories,
                const std::vector<engine::Slice>& slices, Array& values) {
  const std::vector<Word> words = memories.read(slices);
  const Word* next = words.data();
  for (const engine::Slice& slice : slices) {
    for_each_run(image, mapping, slice.pe, [&](std::int32_t address, auto place, auto bytes) {
      const Word* from = next + (address - slice.address);
      if (!mapping.of_halves) return void(std::memcpy(&values.bytes[place], from, bytes));
      for (std::size_t done = 0; done < bytes; done += sizeof(float)) {
        const float value = from_half(*from++);
        std::memcpy(&values.bytes[place + done], &value, sizeof value);
      }
    });
    next += slice.words;
  }
}

}  // namespace

Mapping map_elements(PlacedSymbol symbol) {
  const Symbol& declared = symbol.declaration();
  Shape own = shape_of(declared);
  if (!declared.type) own.push_back(declared.element_words);
  auto addresses = for_each_kernel(symbol, declared.type ? element_addresses : word_addresses);
  Mapping mapping =
      map_in_order(std::move(symbol), element_type_of(declared), own, std::move(addresses));
  mapping.of_halves = declared.type == Type::f16;
  return mapping;
}

Mapping map_words(PlacedSymbol symbol) {
  const Shape own{word_addresses(symbol.declaration()).size()};
  auto addresses = for_each_kernel(symbol, word_addresses);
  return map_in_order(std::move(symbol), ElementType::u16, own, std::move(addresses));
}

Mapping map_field(PlacedSymbol symbol, Block block) {
  const Symbol& declared = symbol.declaration();
  const std::optional<std::size_t> halo = halo_round(block, declared);
  if (!halo) {
    fail(Code{"wrong-shape"}, declared.span,
         "`{}` has shape {}, which is not a block of {} rows and {} columns, with or "
         "without a halo",
         symbol.name, shape_text(shape_of(declared)), block.rows, block.columns);
  }
  const std::size_t width = symbol.xs.size() * block.columns;
  Mapping mapping{.type = element_type_of(declared),
                  .shape = {symbol.ys.size() * block.rows, width},
                  .row_stride = block.rows * width,
                  .column_stride = block.columns};
  mapping.of_halves = declared.type == Type::f16;
  std::vector<std::size_t> inside;  // The block's elements among the symbol's.
  for (std::size_t row = 0; row < block.rows; ++row) {
    for (std::size_t column = 0; column < block.columns; ++column) {
      mapping.offsets.push_back(row * width + column);
      inside.push_back((row + *halo) * (block.columns + 2 * *halo) + column + *halo);
    }
  }
  mapping.addresses = for_each_kernel(symbol, [&](const Symbol& in_kernel) {
    const std::vector<std::int32_t> all = element_addresses(in_kernel);
    std::vector<std::int32_t> kept(inside.size());
    std::ranges::transform(inside, kept.begin(), [&](std::size_t element) { return all[element]; });
    return kept;
  });
  mapping.symbol = std::move(symbol);
  return mapping;
}

Mapping map_number(PlacedSymbol symbol) {
  const Symbol& declared = symbol.declaration();
  if (declared.holds_descriptors)
    fail(Code{"wrong-shape"}, declared.span, "`{}` is a `u64`, which holds no number", symbol.name);
  if (!declared.type) {
    fail(Code{"wrong-shape"}, declared.span,
         "`{0}` is a struct, not a number; set its fields, as in `{0}.FIELD`", symbol.name);
  }
  Mapping mapping = broadcast(map_elements(std::move(symbol)));
  mapping.shape.clear();
  std::ranges::fill(mapping.offsets, 0);
  return mapping;
}

Mapping broadcast(Mapping mapping) {
  mapping.shape.erase(mapping.shape.begin(), mapping.shape.begin() + 2);
  mapping.row_stride = 0;
  mapping.column_stride = 0;
  return mapping;
}

void scatter(const Image& image, const Mapping& mapping, const Array& values, Coord pe,
             std::span<Word> memory) {
  if (!mapping.symbol.is_on(pe)) return;
  for_each_run(image, mapping, pe, [&](std::int32_t address, auto place, auto bytes) {
    if (!mapping.of_halves) return void(std::memcpy(&memory[address], &values.bytes[place], bytes));
    for (std::size_t done = 0; done < bytes; done += sizeof(float)) {
      float value = 0;
      std::memcpy(&value, &values.bytes[place + done], sizeof value);
      memory[address++] = static_cast<Word>(to_half(value));
    }
  });
}

Array gather(const Image& image, const Mapping& mapping, const engine::Memories& memories) {
  const std::size_t bytes = size_of(mapping.type);
  Array values{mapping.type, mapping.shape, std::string(element_count(mapping.shape) * bytes, 0)};
  if (mapping.offsets.empty()) return values;

  std::vector<engine::Slice> slices;
  std::size_t words = 0;
  for (const int y : mapping.symbol.ys) {
    for (const int x : mapping.symbol.xs) {
      if (!mapping.symbol.is_on({x, y})) continue;
      const std::vector<std::int32_t>& addresses = addresses_at(image, mapping, {x, y});
      const std::int32_t end = addresses.back() + words_in_memory(mapping);
      slices.push_back({{x, y}, addresses.front(), end - addresses.front()});
      words += slices.back().words;
      if (words < batch_words) continue;
      read_batch(image, mapping, memories, slices, values);
      slices.clear();
      words = 0;
    }
  }
  read_batch(image, mapping, memories, slices, values);
  return values;
}

}  // namespace weft
