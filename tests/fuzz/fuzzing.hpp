// What every fuzzer claims: any input either works or is refused with a well-formed Error.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"

namespace weft::fuzz {

inline void require(bool holds, std::string_view claim) {
  if (holds) return;
  std::cerr << "It is not true that " << claim << '\n';
  std::abort();
}

inline void check(const std::vector<Diagnostic>& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    const Span& span = diagnostic.span;
    require(!span || span.offset + span.length <= span.file->text.size(),
            "a diagnostic points within its file");
    require(!diagnostic.code.empty() && !diagnostic.message.empty(), "a diagnostic says something");
    require(render(diagnostic).ends_with('\n'), "a diagnostic is whole lines");
  }
}

/// The body of LLVMFuzzerTestOneInput. Any exception but an Error is a crash.
inline int attempt(void (*use)(std::string_view), const std::uint8_t* data, std::size_t size) {
  try {
    use({reinterpret_cast<const char*>(data), size});
  } catch (const Error& error) {
    check(error.diagnostics());
    require(std::ranges::count(error.diagnostics(), Severity::error, &Diagnostic::severity) > 0,
            "a refusal holds an error");
  }
  return 0;
}

}  // namespace weft::fuzz
