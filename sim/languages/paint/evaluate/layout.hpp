// A layout once it has been evaluated: what the linker takes, and what the calls of `code` said. It
// points into its Program.
#pragma once

#include "languages/link/layout.hpp"
#include "languages/paint/evaluate/value.hpp"
#include "languages/paint/paint.hpp"

namespace weft::paint {

/// What a call of `code` puts on its PEs.
struct CodeMark {
  const Expr* call = nullptr;
  Name kernel;
  BindingsId bindings{};

  std::uint64_t hash() const { return hash_of(call, kernel.text, bindings); }
  friend bool operator==(const CodeMark&, const CodeMark&) = default;
};

struct Binding {
  const Expr* written = nullptr;  ///< Its `word` is the name that is bound.
  Value value;

  friend bool operator==(const Binding&, const Binding&) = default;
};

struct BindingList {
  std::vector<Binding> entries;

  std::uint64_t hash() const {
    std::uint64_t hash = 0;
    for (const Binding& entry : entries)
      hash = hash_of(hash, entry.written, hash_value(entry.value));
    return hash;
  }
  friend bool operator==(const BindingList&, const BindingList&) = default;
};

struct EvaluatedLayout : linking::Layout {
  linking::Interner<CodeMark> codes;
  linking::Interner<BindingList> binding_lists;  ///< The first is empty.
  linking::WorkMeter pieces{linking::max_pieces, "colors and distinct bindings"};
  std::vector<Diagnostic> warnings;

  const std::vector<Binding>& bindings_of(const CodeMark& code) const {
    return binding_lists[static_cast<std::uint32_t>(code.bindings)].entries;
  }
};

/// Runs a layout's statements to get its one region.
/// The result is not empty, and points into `program`. Throws Error.
EvaluatedLayout evaluate(Program& program, const Parameters& parameters, bool lenient);

}  // namespace weft::paint
