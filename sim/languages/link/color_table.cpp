#include "languages/link/color_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include "image/packet.hpp"

namespace weft::linking {

/// Fixed numbers go first, with their partners; then free couples, which need an even and odd
/// place side by side; then single colors, which fit anywhere.
class ColorTable::Numbering {
 public:
  Numbering(const ColorTable& table, const ColorUses& uses, ColorSet banks,
            const MachineSpec& machine)
      : table_(table), machine_(machine), banks_(banks), holders_(machine.fabric.colors) {
    for (const auto& [color, swap] : uses) {
      wanted_.insert(color);
      if (swap) wanted_.insert(partner_for_swap(color, swap));
    }
  }

  ColorNumbers assign() && {
    for (const ColorId color : wanted_) {
      const auto fixed = table_.entry(color).fixed;
      if (!fixed) continue;
      give(color, *fixed);
      if (table_.entry(color).of_bank) numbers_.of_banks |= color_bit(numbers_.of.at(color));
      if (const auto mate = wanted_partner(color)) give(*mate, *fixed ^ 1);
    }
    numbers_.dictated = taken();
    for (const ColorId color : wanted_) {
      if (const auto mate = wanted_partner(color); mate && !numbers_.of.contains(color)) {
        const int even = first_free(2, color);
        give(color, even);
        give(*mate, even + 1);
        numbers_.coupled |= ColorSet{3} << even;
      }
    }
    for (const ColorId color : wanted_) {
      if (!numbers_.of.contains(color)) give(color, first_free(1, color));
    }
    name_colors();
    return std::move(numbers_);
  }

 private:
  ColorId partner_for_swap(ColorId color, const Span& swap) const {
    if (const auto mate = table_.partner_of(color)) return *mate;
    fail(Code{"swap-without-partner"}, swap,
         "this route swaps {}, which has no partner; give it one with `colorpair`",
         table_.describe(color));
  }

  std::optional<ColorId> wanted_partner(ColorId color) const {
    const auto mate = table_.entry(color).partner;
    return mate && wanted_.contains(*mate) ? mate : std::nullopt;
  }

  void give(ColorId color, std::int64_t number) {
    if (number < 0 || number >= std::ssize(holders_)) {
      fail(Code{"color-number"}, *table_.entry(color).made_at,
           "{} has no color {}: its colors are 0 to {}", machine_.name, number,
           holders_.size() - 1);
    }
    std::optional<ColorId>& holder = holders_[number];
    if (holder && *holder != color) {
      const Entry& paired = table_.entry(table_.entry(color).fixed ? *holder : color);
      fail(Code{"color-pair"}, *paired.paired_at,
           "this pair needs the number {}, so {} and {} would be one color", number,
           table_.describe(*holder), table_.describe(color));
    }
    holder = color;
    numbers_.of[color] = static_cast<Color>(number);
  }

  ColorSet taken() const {
    ColorSet numbers = banks_;
    for (const auto& [color, given] : numbers_.of) numbers |= color_bit(given);
    return numbers;
  }

  /// The lowest of `count` free numbers in a row, itself a multiple of `count`.
  int first_free(int count, ColorId color) const {
    for (int number = 0; number + count <= std::ssize(holders_); number += count) {
      if ((taken() >> number & ((1U << count) - 1)) == 0) return number;
    }
    refuse_too_many(color);
  }

  [[noreturn]] void refuse_too_many(ColorId color) const {
    const auto outside_banks = std::ranges::count_if(wanted_, [&](ColorId other) {
      return !numbers_.of.contains(other) || !has_color(banks_, numbers_.of.at(other));
    });
    const auto needed = outside_banks + std::popcount(banks_);
    Diagnostic problem = error(
        Code{"too-many-colors"}, *table_.entry(color).made_at,
        needed > std::ssize(holders_)
            ? fmt::format("the layout uses {} colors, and {} has {}", needed, machine_.name,
                          holders_.size())
            : fmt::format("the numbered colors leave no even and odd couple for {} and its partner",
                          table_.describe(color)));
    if (banks_ != 0)
      problem.notes.push_back({fmt::format("banks take {} of them", std::popcount(banks_))});
    add_largest_users(problem);
    throw Error{std::move(problem)};
  }

  void add_largest_users(Diagnostic& problem) const {
    constexpr std::size_t most_shown = 3;
    struct Maker {
      ColorId first{};
      int count = 0;
    };
    std::vector<Maker> makers;
    std::map<const Span*, std::size_t> index;
    for (const ColorId color : wanted_) {
      const auto [at, is_new] = index.emplace(table_.entry(color).made_at, makers.size());
      if (is_new) makers.push_back({color});
      ++makers[at->second].count;
    }
    std::ranges::stable_sort(makers, std::greater{}, &Maker::count);
    std::string others;
    for (std::size_t rank = 0;
         rank < std::min<std::size_t>(makers.size(), std::size_t{2} * max_colors); ++rank) {
      const auto [first, count] = makers[rank];
      if (rank < most_shown && count > 1) {
        problem.notes.push_back(
            {fmt::format("{} of them are made here", count), *table_.entry(first).made_at});
      } else {
        others += (others.empty() ? "in use: " : ", ") + table_.describe(first);
      }
    }
    if (!others.empty()) problem.notes.push_back({others});
  }

  /// A `let` in a function may name several colors: they become `c`, `c.2`, `c.3`.
  void name_colors() {
    numbers_.names.resize(holders_.size());
    std::map<std::string, int> seen;
    for (const auto& [color, assigned] : numbers_.of) {
      const std::string* const given = table_.entry(color).name;
      std::string name = given != nullptr ? *given : std::to_string(weft::number(assigned));
      if (const int count = ++seen[name]; count > 1) name += fmt::format(".{}", count);
      numbers_.names[weft::number(assigned)] = std::move(name);
    }
  }

  const ColorTable& table_;
  const MachineSpec& machine_;
  ColorSet banks_;
  std::set<ColorId> wanted_;
  std::vector<std::optional<ColorId>> holders_;  ///< By number.
  ColorNumbers numbers_;
};

ColorId ColorTable::make_free(const Span& where) {
  entries_.push_back({.made_at = &where});
  return static_cast<ColorId>(entries_.size() - 1);
}

ColorId ColorTable::make_fixed(std::int64_t number, const Span& where) {
  if (const auto known = fixed_.find(number); known != fixed_.end()) return known->second;
  const ColorId color = make_free(where);
  entry(color).fixed = number;
  return fixed_[number] = color;
}

ColorId ColorTable::make_of_bank(std::int64_t bank, const Span& where) {
  const ColorId color = make_fixed(bank * colors_in_bank, where);
  entry(color).of_bank = true;
  return color;
}

void ColorTable::offer_name(ColorId color, const std::string& name) {
  if (entry(color).name == nullptr) entry(color).name = &name;
}

void ColorTable::pair(ColorId a, ColorId b, const Span& where) {
  if (entry(a).partner == b) return;
  if (a == b) fail(Code{"color-pair"}, where, "{} cannot be its own partner", describe(a));
  const auto first = entry(a).fixed;
  const auto second = entry(b).fixed;
  if (first && second && (*first ^ 1) != *second) {
    fail(Code{"color-pair"}, where,
         "colors {0} and {1} cannot be partners: the partner of {0} is {2}", *first, *second,
         *first ^ 1);
  }
  for (const auto& [color, mate] : {std::pair{a, b}, std::pair{b, a}}) {
    if (const auto earlier = entry(color).partner) {
      throw Error{error(Code{"color-pair"}, where, "{} already has a partner, {}", describe(color),
                        describe(*earlier))
                      .with_note("they were paired here", *entry(color).paired_at)};
    }
    entry(color).partner = mate;
    entry(color).paired_at = &where;
  }
}

ColorNumbers ColorTable::number(const ColorUses& uses, ColorSet banks,
                                const MachineSpec& machine) const {
  return Numbering{*this, uses, banks, machine}.assign();
}

std::string ColorTable::describe(ColorId color) const {
  const Entry& known = entry(color);
  if (known.name != nullptr) return fmt::format("`{}`", *known.name);
  if (known.fixed) return fmt::format("color {}", *known.fixed);
  return fmt::format("the color made at {}", file_and_line(*known.made_at));
}

std::optional<ColorId> ColorTable::partner_of(ColorId color) const {
  const Entry& known = entry(color);
  if (known.partner || !known.fixed) return known.partner;
  const auto found = fixed_.find(*known.fixed ^ 1);
  return found == fixed_.end() ? std::nullopt : std::optional{found->second};
}

}  // namespace weft::linking
