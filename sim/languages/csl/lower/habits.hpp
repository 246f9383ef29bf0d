// What an optimising compiler would save in a kernel's code. The instructions stay as they are, and
// only the facts by which they are priced change.
#pragma once

#include <span>

#include "image/kernel.hpp"
#include "languages/link/pricing/facts.hpp"

namespace weft::csl {

/// The code of a function, by position.
struct Routine {
  std::int32_t entry = 0;
  std::int32_t exit = 0;  ///< Its one return.
  bool may_be_inlined = true;
};

/// The targets of the jumps must be positions already.
void apply_habits(const Kernel& kernel, std::span<const Routine> routines,
                  std::span<linking::Facts> facts);

}  // namespace weft::csl
