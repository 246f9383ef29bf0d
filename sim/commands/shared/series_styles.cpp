#include "commands/shared/series_styles.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

#include "commands/arguments.hpp"
#include "commands/file_ledger.hpp"
#include "output/pictures/pen.hpp"

namespace weft::commands {
namespace {

using output::hue_count;
using output::style_count;

/// Names that are compared with one another. Each has the style of its place, so users' figures
/// keep their look only if new names go at the end.
constexpr std::array<std::string_view, 7> style_families{
    "chain tree two-phase auto star ring snake in-router",
    "reduce broadcast allreduce all-gather reduce-scatter all-to-all barrier",
    "sum max min",
    "jacobi rbgs sor cg pipelined-cg",
    "wse3 wse2 wse3-carbide",
    "f32 f64",
    "false true"};

/// The numbers that people sweep: 1 to 256 by doubling have a hue each, and so have 0 to 7.
std::optional<std::size_t> style_of_number(double number) {
  if (number < 0 || number != std::round(number) || !std::isfinite(number)) return std::nullopt;
  if (number == 0) return 4 + hue_count;
  int exponent = 0;
  if (std::frexp(number, &exponent) == 0.5) return static_cast<std::size_t>(exponent - 1);
  if (number < 8) return static_cast<std::size_t>(number) + hue_count;
  return std::nullopt;
}

}  // namespace

std::size_t style_of_value(std::string_view value) {
  if (value.empty()) return 0;
  for (const std::string_view family : style_families) {
    const std::vector<std::string> names = split(family, " ");
    const auto found = std::ranges::find(names, value);
    if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  }
  if (const std::vector<double> sides = sides_of(value); !sides.empty()) {
    const double product = std::accumulate(sides.begin(), sides.end(), 1.0, std::multiplies());
    if (const auto style = style_of_number(product)) return *style % style_count;
  }
  Fingerprint print;
  print.add(value);
  return print.value % style_count;
}

std::vector<std::size_t> made_distinct(std::vector<std::size_t> styles) {
  std::set<std::size_t> taken(styles.begin(), styles.end());
  std::set<std::size_t> seen;
  for (std::size_t& style : styles) {
    if (seen.insert(style).second) continue;
    for (std::size_t step = hue_count; step < style_count; step += hue_count) {
      if (!taken.insert((style + step) % style_count).second) continue;
      style = (style + step) % style_count;
      break;
    }
  }
  return styles;
}

std::vector<std::size_t> styles_of(const std::vector<std::string>& values,
                                   const ChosenStyles& chosen) {
  std::vector<std::size_t> styles;
  styles.reserve(values.size());
  for (const std::string& value : values) {
    const auto found = chosen.find(value);
    styles.push_back(found != chosen.end() ? found->second : style_of_value(value));
  }
  return made_distinct(std::move(styles));
}

}  // namespace weft::commands
