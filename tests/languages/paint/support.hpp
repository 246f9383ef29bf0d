// Links a layout that a test gives as text, with a few small kernels at hand.
#pragma once

#include <map>
#include <string>

#include "languages/paint/paint.hpp"
#include "machine/profile.hpp"

namespace weft::paint {

inline SourceSearch kernels() {
  return {.strings = {{"idle.w", "main {}"},
                      {"number.w", "i32 param N; i32 n = N; main {}"},
                      {"send.w", "socket s; main { s[] <- 1.0; }"},
                      {"relay.w", "sp socket s; main { sp x = s[]; s[] <- x; }"},
                      {"noted.w", "xp param N;\n#pragma unroll\nmain {}"}},
          .read_disk = false};
}

inline Image linked(const std::string& text, const Parameters& parameters = {},
                    const SourceSearch& search = kernels()) {
  static const MachineSpec machine = load_machine();
  return link(make_source("test.paint", text), parameters, machine, search);
}

/// The error as the user sees it, or "" if the layout links.
inline std::string refusal(const std::string& text, const Parameters& parameters = {},
                           const SourceSearch& search = kernels()) {
  try {
    linked(text, parameters, search);
    return "";
  } catch (const Error& failure) {
    return render(failure.diagnostics().front());
  }
}

}  // namespace weft::paint
