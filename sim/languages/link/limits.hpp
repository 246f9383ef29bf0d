// What keeps a mistaken layout from exhausting the host. Each limit is well above what a layout of
// a whole wafer needs.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/diagnostic.hpp"
#include "base/text/counting.hpp"

namespace weft::linking {

/// The size of any coordinate, width or shift on the way to the final layout.
inline constexpr int max_coordinate = 1'000'000;
/// Distinct regions, parts of regions, bindings and colors that a layout makes.
inline constexpr std::int64_t max_pieces = 4'000'000;
/// PEs and regions visited while placing.
inline constexpr std::int64_t max_placement_steps = 400'000'000;
/// Distinct pairs of a kernel and its params, each of which is compiled.
inline constexpr int max_kernel_variants = 65'536;

/// Counts work of one kind, and throws Error once there is more than its limit.
class WorkMeter {
 public:
  WorkMeter(std::int64_t limit, std::string_view unit) : limit_(limit), unit_(unit) {}

  void spend(std::int64_t amount, const Span& where) {
    spent_ += amount;
    if (spent_ > limit_) refuse(where);
  }

 private:
  [[noreturn]] void refuse(const Span& where) const {
    fail(Code{"layout-work"}, where,
         "the layout takes more than {} {}; build like PEs once, and copy them with "
         "`hstackrep`, `vstackrep` or `rep`",
         grouped(limit_), unit_);
  }

  std::int64_t limit_;
  std::string_view unit_;
  std::int64_t spent_ = 0;
};

}  // namespace weft::linking
