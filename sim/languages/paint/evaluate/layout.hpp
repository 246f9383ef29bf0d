// A layout once it has been evaluated: what the linker takes, and what the calls of `code` said. It
// points into its Program.
#pragma once

#include "languages/link/layout.hpp"
#include "languages/paint/evaluate/lists.hpp"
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
  Interner<CodeMark> codes;
  Interner<BindingList> binding_lists;  ///< The first is empty.
  linking::WorkMeter pieces{linking::max_pieces, "colors and distinct bindings"};
  Lists lists;
  std::vector<Diagnostic> warnings;

  /// Throws Error at `where` beyond a limit.
  BindingsId intern_bindings(const BindingList& list, const Span& where) {
    const std::uint32_t unused = binding_lists.size();
    const std::uint32_t id = binding_lists.intern(list);
    if (id == unused) pieces.spend(std::ssize(list.entries), where);
    return BindingsId{id};
  }
  const std::vector<Binding>& bindings_of(BindingsId id) const {
    return binding_lists[static_cast<std::uint32_t>(id)].entries;
  }
  const std::vector<Binding>& bindings_of(const CodeMark& code) const {
    return bindings_of(code.bindings);
  }
};

/// What the calls of `print` have said.
struct Printout {
  std::vector<std::string> lines;  ///< The first `max_prints`.
  std::int64_t left_out = 0;
};

/// Runs a layout's statements to get its one region. The result is not empty, and points into
/// `program`. Throws Error, and `printout` then holds what was printed up to the error.
EvaluatedLayout evaluate(Program& program, const Parameters& parameters, bool lenient,
                         Printout& printout);

}  // namespace weft::paint
