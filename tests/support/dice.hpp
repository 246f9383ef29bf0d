// Seeded choices for the generators of random programs.
#pragma once

#include <initializer_list>
#include <random>
#include <string>

namespace weft::test {

class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}

  /// Both ends are included.
  int between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
  bool one_in(int n) { return between(1, n) == 1; }
  std::string pick(std::initializer_list<std::string> choices) {
    return choices.begin()[between(0, static_cast<int>(choices.size()) - 1)];
  }

 private:
  std::mt19937 random_;
};

}  // namespace weft::test
