// A layout once it has been evaluated: one region, and what the marks on it stand for. It points
// into its Program.
#pragma once

#include <vector>

#include "languages/paint/interner.hpp"
#include "languages/paint/limits.hpp"
#include "languages/paint/palette.hpp"
#include "languages/paint/region.hpp"
#include "languages/paint/value.hpp"

namespace weft::linker {

/// What a call of `paint` puts on its PEs.
struct PaintMark {
  const Expr* call = nullptr;
  ColorId color{};
  const RoutePattern* route = nullptr;

  std::size_t hash() const { return hash_of(call, color, route); }
  friend bool operator==(const PaintMark&, const PaintMark&) = default;
};

/// What a call of `code` puts on its PEs.
struct CodeMark {
  const Expr* call = nullptr;
  Name kernel;
  BindingsId bindings{};

  std::size_t hash() const { return hash_of(call, kernel.text, bindings); }
  friend bool operator==(const CodeMark&, const CodeMark&) = default;
};

struct Binding {
  const Expr* written = nullptr;  ///< Its `word` is the name that is bound.
  Value value;

  friend bool operator==(const Binding&, const Binding&) = default;
};

struct BindingList {
  std::vector<Binding> entries;

  std::size_t hash() const {
    std::size_t hash = 0;
    for (const Binding& entry : entries)
      hash = hash_of(hash, entry.written, hash_value(entry.value));
    return hash;
  }
  friend bool operator==(const BindingList&, const BindingList&) = default;
};

struct Layout {
  Region whole;
  Span span;  ///< The statement that gives `whole`.
  Regions regions;
  Palette palette;
  Interner<PaintMark> paints;
  Interner<CodeMark> codes;
  Interner<const std::string*, std::hash<const std::string*>> names;
  Interner<BindingList> binding_lists;  ///< The first is empty.
  WorkMeter pieces{max_pieces, "colors and distinct bindings"};

  const std::vector<Binding>& bindings_of(const CodeMark& code) const {
    return binding_lists[static_cast<std::uint32_t>(code.bindings)].entries;
  }
};

}  // namespace weft::linker
