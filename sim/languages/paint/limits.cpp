#include "languages/paint/limits.hpp"

#include <fmt/core.h>

#include "base/counting.hpp"

namespace weft::linker {

void WorkMeter::refuse(const Span& where) const {
  fail(Code{"layout-work"}, where,
       fmt::format("the layout takes more than {} {}; build like PEs once, and copy them with "
                   "`hstackrep`, `vstackrep` or `rep`",
                   grouped(limit_), unit_));
}

}  // namespace weft::linker
