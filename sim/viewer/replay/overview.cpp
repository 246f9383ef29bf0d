#include "viewer/replay/overview.hpp"

#include <algorithm>
#include <utility>

namespace weft::replay {
namespace {

// These bound the size of the page, whatever the fabric and the run.
constexpr std::int64_t max_cells = 250'000;  ///< In one sample.
constexpr std::int64_t max_cells_in_all = 6'000'000;
constexpr std::int64_t max_samples = 600;
constexpr std::size_t max_phases = 8;  ///< The timeline has a row for each.

constexpr std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

/// A letter for the activity: a capital if the PE holds wavelets.
char letter_of(const PeState& state) {
  return static_cast<char>((state.wavelets.empty() ? 'a' : 'A') + static_cast<int>(state.status));
}

/// "aaaaB" becomes "a4B".
std::string run_lengths(std::string_view letters) {
  std::string runs;
  while (!letters.empty()) {
    const std::size_t length = std::min(letters.find_first_not_of(letters[0]), letters.size());
    runs += letters[0];
    if (length > 1) runs += std::to_string(length);
    letters.remove_prefix(length);
  }
  return runs;
}

}  // namespace

Overview::Overview(const Image& image, const Narrator& narrator, const Rect& focus, Cycle last)
    : tally_(image),
      pes_with_phase_(std::min(narrator.phase_names().size(), max_phases)),
      focus_(pes_of(focus)),
      usage_in_focus_(focus_.size()),
      last_(last) {
  const auto cells = [&] {
    return divide_up(image.kind_of.width, stride_) * divide_up(image.kind_of.height, stride_);
  };
  while (cells() > max_cells) ++stride_;
  const std::int64_t samples = std::min(max_samples, max_cells_in_all / cells());
  interval_ = std::max<Cycle>(1, divide_up(last, samples));
}

Cycle Overview::next_after(Cycle cycle) const {
  return std::min(last_, (cycle / interval_ + 1) * interval_);
}

void Overview::look(const fabric::Fabric& fabric, Cycle cycle) {
  std::string cells;
  std::array<std::int64_t, status_names.size()> activities{};
  Usage usage;
  std::vector<Cycle> phases(pes_with_phase_.size());
  PeState state;
  for (int y = 0; y < fabric.rows().end; y += stride_) {
    for (int x = 0; x < fabric.width(); x += stride_) {
      read_pe(fabric, {x, y}, cycle, state);
      cells += letter_of(state);
      ++activities.at(static_cast<int>(state.status));
      if (state.status == PeStatus::no_code) continue;
      if (samples_.empty()) tally_.count(*fabric.image().kernel_at({x, y}), pes_with_phase_);
      tally_.add(fabric, {x, y}, state, cycle, phases);
      const Usage own = usage_so_far(fabric, {x, y}, state, cycle);
      usage.busy += own.busy;
      usage.stalled += own.stalled;
    }
  }
  samples_.emplace_back(Json{{"cycle", cycle},
                             {"cells", run_lengths(cells)},
                             {"activities", activities},
                             {"busy", usage.busy},
                             {"stalled", usage.stalled},
                             {"phases", phases},
                             {"ninths", ninths_in_focus(fabric, cycle)}});
}

std::string Overview::ninths_in_focus(const fabric::Fabric& fabric, Cycle cycle) {
  if (samples_.empty()) return "";
  const Cycle cycles = cycle - samples_.back()["cycle"].get<Cycle>();
  const auto digit = [&](Cycle part) {
    return static_cast<char>('0' + std::clamp<Cycle>((9 * part + cycles / 2) / cycles, 0, 9));
  };
  std::string digits;
  PeState state;
  for (std::size_t i = 0; i < focus_.size(); ++i) {
    read_pe(fabric, focus_[i], cycle, state);
    const Usage now = usage_so_far(fabric, focus_[i], state, cycle);
    const Usage before = std::exchange(usage_in_focus_[i], now);
    digits += digit(now.busy - before.busy);
    digits += digit(now.busy + now.stalled - before.busy - before.stalled);
  }
  return digits;
}

Json Overview::json() const {
  return Json{{"stride", stride_}, {"pesWithPhase", pes_with_phase_}, {"samples", samples_}};
}

}  // namespace weft::replay
