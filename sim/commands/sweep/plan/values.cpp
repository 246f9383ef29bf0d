#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text/excerpt.hpp"
#include "base/text/strings.hpp"
#include "base/text/unicode.hpp"
#include "commands/sweep/plan/plan.hpp"

namespace weft::commands {
namespace {

using Sides = std::vector<double>;

/// Removes a sign of multiplication from the front of the text, if it has one.
bool take_times(std::string_view& text) {
  for (const std::string_view sign : times_signs) {
    if (!text.starts_with(sign)) continue;
    text.remove_prefix(sign.size());
    return true;
  }
  return false;
}

std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> items(1);
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += static_cast<int>(text[at] == '[') - static_cast<int>(text[at] == ']');
    if (text.substr(at).starts_with("\\,")) {
      items.back() += text[++at];
    } else if (text[at] == ',' && depth <= 0) {
      items.emplace_back();
    } else {
      items.back() += text[at];
    }
  }
  return items;
}

/// Twelve digits hide the rounding of a step such as 0.1.
std::string number_text(double number) {
  const bool whole = number == std::round(number) && std::abs(number) < 0x1p53;
  return whole ? std::to_string(std::llround(number)) : fmt::format("{:.12g}", number);
}

class Range {
 public:
  Range(std::string_view name, std::string_view text) : name_(name), text_(text) {
    const std::size_t dots = text.find("..");
    const std::size_t colon = std::min(text.find(':', dots), text.size());
    first_ = sides_of(text.substr(0, dots));
    last_ = sides_of(text.substr(dots + 2, colon - dots - 2));
    if (last_.size() != first_.size()) refuse("must end as it starts, as in 1..16 or 2x2..8x8");
    if (colon < text.size()) read_step(text.substr(colon + 1));
    for (std::size_t side = 0; side < first_.size(); ++side) {
      if (last_[side] < first_[side]) refuse("runs backwards; put the lesser end first");
      if (multiplies_ && first_[side] <= 0) {
        refuse("cannot grow by multiplying unless it starts above 0; give a step, as in 0..8:1");
      }
    }
  }

  void append_to(std::vector<std::string>& values) const {
    std::vector<int> taken(first_.size());
    do {
      std::string value;
      for (std::size_t side = 0; side < taken.size(); ++side) {
        value += (side > 0 ? "x" : "") + number_text(after(taken[side], side));
      }
      values.push_back(std::move(value));
    } while (values.size() <= max_sweep_points && advance(taken));
  }

 private:
  static constexpr double rounding = 1e-9;  ///< Of a step.

  [[noreturn]] void refuse(std::string_view why) const {
    fail(Code{"bad-sweep"}, {}, "the range {} of {} {}", backquoted(text_), name_, why);
  }

  void read_step(std::string_view text) {
    multiplies_ = take_times(text);
    step_ = sides_of(text);
    if (step_.size() != 1 && step_.size() != first_.size()) {
      refuse("needs a step such as :3, or a factor such as :x10");
    }
    if (std::ranges::min(step_) <= (multiplies_ ? 1 : 0)) {
      refuse("would never end; a step must be above 0, and a factor above 1");
    }
  }

  double step(std::size_t side) const { return step_[side % step_.size()]; }

  double after(double steps, std::size_t side) const {
    if (multiplies_) return first_[side] * std::pow(step(side), steps);
    const double value = first_[side] + steps * step(side);
    return steps > 0 && std::abs(value) < rounding * step(side) ? 0 : value;
  }

  /// Each side goes on until its own end, so that 2x1..8x1 keeps its one row.
  bool advance(std::vector<int>& taken) const {
    bool moved = false;
    for (std::size_t side = 0; side < taken.size(); ++side) {
      if (after(taken[side] + 1 - rounding, side) > last_[side]) continue;
      ++taken[side];
      moved = true;
    }
    return moved;
  }

  std::string_view name_;
  std::string_view text_;
  Sides first_;
  Sides last_;
  Sides step_{2};
  bool multiplies_ = true;
};

bool is_file(std::string_view text) {
  std::error_code problem;
  return std::filesystem::exists(text, problem);
}

bool is_range(std::string_view item) {
  const std::size_t dots = item.find("..");
  return dots != std::string_view::npos && !sides_of(item.substr(0, dots)).empty();
}

}  // namespace

std::vector<std::string> expand_values(std::string_view name, std::string_view text) {
  if (is_file(text)) return {std::string(text)};
  std::vector<std::string> values;
  for (const std::string& padded : split_list(text)) {
    const std::string_view item = trim(padded);
    if (item.empty()) {
      fail(Code{"bad-sweep"}, {}, "the list {} of {} has an empty item", backquoted(text), name);
    }
    if (is_range(item) && !is_file(item)) {
      Range(name, item).append_to(values);
    } else {
      values.emplace_back(item);
    }
    if (values.size() > max_sweep_points) {
      fail(Code{"sweep-too-large"}, {}, "{} has more than {} values", name, max_sweep_points);
    }
  }
  return values;
}

std::string one_line(std::string_view text) {
  constexpr char32_t replacement = 0xfffd;
  std::string line;
  for (std::size_t at = 0; at < text.size();) {
    const CodePoint next = decode_utf8(text, at);
    const bool character = next.value != 0xfffe && next.value != 0xffff;  // XML refuses these two.
    append_utf8(line, is_control(next.value) ? U' ' : character ? next.value : replacement);
    at += next.length;
  }
  return line;
}

}  // namespace weft::commands
