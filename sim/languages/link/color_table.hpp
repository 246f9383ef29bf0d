// The colors that a layout makes, which are partners, and in the end their numbers.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/ids.hpp"
#include "machine/machine_spec.hpp"

namespace weft::linking {

/// A color of the layout, which has no number until all are known. Indexes the ColorTable.
enum class ColorId : std::uint32_t {};

/// The colors that the final layout routes or binds, each with a place that swaps it, if any does.
using ColorUses = std::map<ColorId, Span>;

struct ColorNumbers {
  std::map<ColorId, Color> of;
  std::vector<std::string> names;  ///< By number, and distinct; empty for one that is not used.
  ColorSet dictated = 0;  ///< Numbers that the layout chose, for a color, its partner or a bank.
  ColorSet coupled = 0;   ///< Those of partners, which could only move together.
  ColorSet of_banks = 0;  ///< Those that were asked for by their bank.
};

class ColorTable {
 public:
  /// The table keeps a pointer to each `where` and `name` that it is given.
  ColorId make_free(const Span& where);
  /// One number is one color, however often it is asked for.
  ColorId make_fixed(std::int64_t number, const Span& where);
  /// The first color of a bank, which is the one that carries its packets.
  ColorId make_of_bank(std::int64_t bank, const Span& where);
  /// A color keeps the first name that it is given.
  void offer_name(ColorId color, const std::string& name);
  /// Throws Error if either has another partner, or their numbers forbid it.
  void pair(ColorId a, ColorId b, const Span& where);

  std::size_t size() const { return entries_.size(); }

  /// For a message.
  std::string describe(ColorId color) const;
  /// By `pair` or by number.
  std::optional<ColorId> partner_of(ColorId color) const;

  /// Numbers the colors in use, and the partners that their swaps accept. A color gets one of the
  /// numbers in `banks` only by asking for it. Throws Error.
  ColorNumbers number(const ColorUses& uses, ColorSet banks, const MachineSpec& machine) const;

 private:
  struct Entry {
    const Span* made_at = nullptr;
    const std::string* name = nullptr;
    std::optional<std::int64_t> fixed;
    std::optional<ColorId> partner;  ///< By `pair`.
    const Span* paired_at = nullptr;
    bool of_bank = false;
  };
  class Numbering;

  Entry& entry(ColorId color) { return entries_[static_cast<std::size_t>(color)]; }
  const Entry& entry(ColorId color) const { return entries_[static_cast<std::size_t>(color)]; }

  std::vector<Entry> entries_;
  std::map<std::int64_t, ColorId> fixed_;
};

}  // namespace weft::linking
