// How memory's banks limit a vector. Words are dealt out to them in turn, and each serves one read
// in a cycle. The pricing pass asks this of operands that it knows, and the core of all others.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <limits>
#include <numeric>

namespace weft {

struct Banks {
  int count = 1;

  int of(std::int64_t address) const { return static_cast<int>((address % count + count) % count); }

  /// The most elements, of so many words and so many apart, that they serve at once.
  int width_at(std::int64_t stride, int words) const {
    if (stride == 0 || std::abs(stride) == words) return std::numeric_limits<int>::max();
    const int step = of(stride);
    const bool creeps = step == 1 || step == count - 1;  // The SDK manual allows these two.
    return creeps ? 2 : count / std::gcd(step, count);
  }

  /// A bit for each bank that a group of such elements needs.
  std::uint64_t used_by(std::int64_t first, std::int64_t stride, int words, int group) const {
    std::uint64_t banks = 0;
    const auto after = [&](int bank, int by) {
      return bank + by - (bank + by < count ? 0 : count);
    };
    const int step = of(stride);
    for (int element = 0, start = of(first); element < group; ++element) {
      for (int word = 0, bank = start; word < words; ++word, bank = after(bank, 1))
        banks |= std::uint64_t{1} << bank;
      start = after(start, step);
    }
    return banks;
  }
};

}  // namespace weft
