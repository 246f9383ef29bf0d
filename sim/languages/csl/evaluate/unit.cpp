#include "languages/csl/evaluate/unit.hpp"

#include <algorithm>

namespace weft::csl {
namespace {

constexpr std::size_t longest_chain = 8;

}  // namespace

Builder& Unit::code() {
  if (is_comptime) fail(Code{"csl-comptime"}, "this cannot be done at compile time");
  builder.span = &site();
  return builder;
}

void Unit::step(std::int64_t steps) {
  steps_left -= steps;
  if (steps_left >= 0) return;
  fail(Code{"csl-limit"}, "the work at compile time has not ended after {} passes and calls",
       max_steps);
}

Value Unit::text(std::string bytes) const {
  if (std::ssize(bytes) > max_elements)
    fail(Code{"csl-limit"}, "a string may have {} bytes", max_elements);
  return {types.string, std::make_shared<const std::string>(std::move(bytes))};
}

std::vector<Note> Unit::chain() const {
  std::vector<Note> notes;
  const Frame* outermost = frame;
  for (; outermost->caller != nullptr; outermost = outermost->caller) {
    const bool is_call = outermost->function->kind == Node::Kind::function;
    notes.push_back(
        {fmt::format("`{}` is {} here", outermost->function->text, is_call ? "called" : "needed"),
         outermost->called_at->span});
  }
  if (outermost->instance != nullptr) {
    std::ranges::copy(outermost->instance->origin, std::back_inserter(notes));
  } else {
    for (const Module* one = outermost->module; one != nullptr && one->imported_at;
         one = one->importer) {
      notes.push_back({one->importer != nullptr ? "its file is imported here"
                                                : "its file is given to a PE here",
                       one->imported_at});
    }
  }
  if (notes.size() > longest_chain)
    notes.erase(notes.begin() + longest_chain / 2, notes.end() - longest_chain / 2);
  return notes;
}

Diagnostic Unit::placed(Diagnostic diagnostic) const {
  std::vector<Note> notes = chain();
  // A mistake that shows within a library is most likely in how it was used.
  const auto own =
      std::ranges::find_if(notes, [](const Note& note) { return !is_bundled(note.span.file); });
  if (diagnostic.span && is_bundled(diagnostic.span.file) && own != notes.end()) {
    diagnostic.notes.push_back({"it shows here, in the library", diagnostic.span});
    diagnostic.span = own->span;
    notes.erase(notes.begin(), own + 1);
  }
  std::ranges::move(notes, std::back_inserter(diagnostic.notes));
  return diagnostic;
}

void Unit::expected(std::string_view what, const Value& found) const {
  fail(Code{"csl-type"}, "expected {}, not `{}`", what, to_string(found.type));
}

}  // namespace weft::csl
