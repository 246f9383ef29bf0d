#include "languages/csl/layout/placement.hpp"

#include "base/interner.hpp"
#include "languages/csl/evaluate/unit.hpp"

namespace weft::csl {

std::uint32_t Placement::Seen::number_of(std::uintptr_t key, const Value& value, std::size_t next) {
  const std::uint64_t hash = hash_of(key, value.type, hash_of_value(value));
  for (auto [entry, end] = all_.equal_range(hash); entry != end; ++entry) {
    const auto& [its_key, its_value, number] = entry->second;
    if (its_key == key && same(its_value, value)) return number;
  }
  all_.emplace(hash, std::tuple(key, value, next));
  return static_cast<std::uint32_t>(next);
}

void Placement::set_code(Unit& unit, Coord pe, const File& file, const Value& params) {
  if (tiles[pe].code != no_code) {
    throw Error(unit.placed(
        error(Code{"csl-layout"}, unit.at->span, "PE ({}, {}) has code already", pe.x, pe.y)
            .with_note("code like it is first given here", codes[tiles[pe].code].span)));
  }
  tiles[pe].code =
      seen_codes_.number_of(reinterpret_cast<std::uintptr_t>(&file), params, codes.size());
  if (tiles[pe].code == codes.size()) codes.push_back({&file, params, unit.at->span});
}

void Placement::set_color(Unit& unit, Coord pe, int color, const Value& settings) {
  const std::uint32_t config = seen_configs_.number_of(color, settings, configs.size());
  if (config == configs.size()) configs.push_back(read_color_config(unit, color, settings));
  std::uint32_t& set = tiles[pe].colors;
  const auto [entry, is_new] = set_with_config_.try_emplace({set, config}, color_sets.size());
  if (is_new) {
    std::vector<std::uint32_t> larger = color_sets[set];
    for (const std::uint32_t earlier : larger)
      check_unconfigured(configs[earlier], configs[config], pe);
    larger.push_back(config);
    color_sets.push_back(std::move(larger));
  }
  set = entry->second;
}

void check_unconfigured(const ColorConfig& first, const ColorConfig& second, Coord pe) {
  if (first.route.color != second.route.color) return;
  throw Error(error(Code{"csl-layout"}, second.route.span,
                    "color {} is configured twice at PE ({}, {})", number(first.route.color), pe.x,
                    pe.y)
                  .with_note("here is the other", first.route.span));
}

}  // namespace weft::csl
