// Changed bytes seldom get past a parser. Most changes here swap whole words, numbers, signs or
// lines, so that the source still parses and the later stages see it.
#include <algorithm>
#include <array>
#include <cctype>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/dice.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace weft::fuzz {
namespace {

/// The longest runs of characters that pass the test.
std::vector<std::string_view> runs_of(std::string_view text, bool (*belongs)(unsigned char)) {
  std::vector<std::string_view> runs;
  for (auto at = text.begin(); (at = std::find_if(at, text.end(), belongs)) != text.end();) {
    runs.emplace_back(at, std::find_if_not(at, text.end(), belongs));
    at += runs.back().size();
  }
  return runs;
}

bool in_word(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; }
bool in_number(unsigned char c) { return std::isdigit(c) != 0; }
bool in_sign(unsigned char c) {
  return std::string_view("+-*/%<>=!&|^").find(c) != std::string::npos;
}
bool in_line(unsigned char c) { return c != '\n'; }

std::string mutated(std::string_view text, test::Dice& dice) {
  const std::array kinds{in_word, in_word, in_number, in_sign, in_line};
  const auto kind = kinds[dice.between(0, kinds.size() - 1)];
  const std::vector<std::string_view> runs = runs_of(text, kind);
  if (runs.empty()) return std::string(text);
  const auto any_run = [&] { return runs[dice.between(0, static_cast<int>(runs.size()) - 1)]; };

  const std::string_view old = any_run();
  std::string fresh(any_run());
  if (kind == in_number) {
    fresh = dice.pick({"0", "1", "2", "3", "9", "33", "(-1)", "32767", "65536", "2147483647",
                       "4294967296", "9223372036854775807", "0.5", "1e38"});
  } else if (kind == in_line && dice.one_in(2)) {
    fresh += '\n' + std::string(old);
  }
  return std::string(text).replace(old.data() - text.data(), old.size(), fresh);
}

}  // namespace
}  // namespace weft::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  weft::test::Dice dice(seed);
  if (dice.one_in(5)) return LLVMFuzzerMutate(data, size, room);
  const std::string text = weft::fuzz::mutated({reinterpret_cast<const char*>(data), size}, dice);
  return text.copy(reinterpret_cast<char*>(data), room);
}
