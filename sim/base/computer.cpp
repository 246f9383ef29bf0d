#include "base/computer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace weft {

int worthwhile_threads(int wanted, int cores) {
  constexpr int allowed_anywhere = 8;
  return std::min(wanted, std::max(cores, allowed_anywhere));
}

int share_of_cores(std::span<const int> bound, std::span<const int> users, int quota) {
  double share = 1e-6;  // So that six thirds do not round down to 1.
  for (std::size_t core = 0; core < bound.size(); ++core) {
    if (bound[core] != 0) share += 1.0 / users[core];
  }
  return std::max(1, std::min(static_cast<int>(share), quota));
}

std::string format_bytes(double bytes) {
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (bytes /= 1024; bytes >= 1024 && unit + 1 < units.size(); bytes /= 1024) ++unit;
  return fmt::format("{:.1f} {}", bytes, units[unit]);
}

}  // namespace weft
