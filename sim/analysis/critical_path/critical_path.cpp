// Folding. From left to right, it takes the repeat that covers most of what follows.
#include "analysis/critical_path/critical_path.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

namespace weft::analysis {
namespace {

// These bound the work at each step. A pattern beyond them stays unfolded.
constexpr std::size_t longest_period = 4096;
constexpr int periods_tried = 32;

struct Repeat {
  std::size_t period = 1;
  std::size_t times = 1;

  std::size_t length() const { return period * times; }
};

class RepeatFinder {
 public:
  explicit RepeatFinder(std::span<const PathStep> steps)
      : steps_(steps), next_alike_(steps.size()) {
    std::map<StepKey, std::size_t> seen_at;
    for (std::size_t at = steps.size(); at-- > 0;) {
      std::size_t& later = seen_at.try_emplace(steps[at].key, steps.size()).first->second;
      next_alike_[at] = std::exchange(later, at);
    }
  }

  Repeat longest_from(std::size_t start) const {
    Repeat best;
    std::size_t alike = next_alike_[start];
    for (int tried = 0; tried < periods_tried && alike < steps_.size(); ++tried) {
      const std::size_t period = alike - start;
      if (period > longest_period) break;
      const Repeat repeat{period, times_from(start, period)};
      if (repeat.times > 1 && repeat.length() > best.length()) best = repeat;
      alike = next_alike_[alike];
    }
    return best;
  }

 private:
  std::size_t times_from(std::size_t start, std::size_t period) const {
    const auto rest = steps_.subspan(start);
    const auto differs =
        std::ranges::mismatch(rest, rest.subspan(period), {}, &PathStep::key, &PathStep::key).in2;
    return static_cast<std::size_t>(differs - rest.begin()) / period;
  }

  std::span<const PathStep> steps_;
  std::vector<std::size_t> next_alike_;
};

PathStep repeat_of(std::span<const PathStep> steps, Repeat repeat) {
  PathStep whole{.key = {.kind = StepKind::repeat},
                 .pe = steps.front().pe,
                 .times = static_cast<std::int64_t>(repeat.times)};
  std::vector<PathStep> body;
  for (std::size_t at = 0; at < repeat.length(); ++at) {
    if (at < repeat.period) body.push_back({steps[at].key, steps[at].pe});
    body[at % repeat.period].cycles += steps[at].cycles;
    whole.cycles += steps[at].cycles;
  }
  whole.body = fold(std::move(body));
  return whole;
}

}  // namespace

std::vector<PathStep> fold(std::vector<PathStep> steps) {
  const RepeatFinder finder(steps);
  std::vector<PathStep> folded;
  for (std::size_t at = 0; at < steps.size();) {
    const Repeat repeat = finder.longest_from(at);
    folded.push_back(repeat.times > 1 ? repeat_of(std::span(steps).subspan(at), repeat)
                                      : std::move(steps[at]));
    at += repeat.length();
  }
  return folded;
}

Cycle CriticalPath::cycles() const {
  Cycle sum = 0;
  for (const PathStep& step : steps) sum += step.cycles;
  return sum;
}

}  // namespace weft::analysis
