#include "fabric/journal.hpp"

#include <algorithm>

namespace weft::fabric {

void Journal::record(Fault found) {
  if (!fault || found.comes_before(*fault)) fault = std::move(found);
}

void Journal::excuse(int kernel, Fault found) {
  const auto [entry, is_new] = excused.try_emplace({kernel, found.pc, found.kind}, found);
  if (found.comes_before(entry->second)) entry->second = std::move(found);
}

void Journal::record(Print print) {
  prints.push_back(std::move(print));
  if (prints.size() >= 2 * max_prints) trim_prints();
}

void Journal::add_counts(const Journal& other, std::int64_t times) {
  const auto add = [&](auto& counts, const auto& more) {
    for (std::size_t i = 0; i < more.size(); ++i) counts[i] += times * more[i];
  };
  runs.resize(std::max(runs.size(), other.runs.size()));
  add(hops, other.hops);
  add(combinations, other.combinations);
  add(runs, other.runs);
  for (const auto& [where, count] : other.losses) losses[where] += times * count;
}

void Journal::merge(const Journal& other) {
  add_counts(other, 1);
  moved_until = std::max(moved_until, other.moved_until);
  if (other.fault) record(*other.fault);
  for (const auto& [where, found] : other.excused) excuse(std::get<0>(where), found);
  for (const Print& print : other.prints) record(print);
  prints_left_out += other.prints_left_out;
}

void Journal::trim_prints() {
  // One PE's prints of one cycle come from one step, so they are already in order.
  std::ranges::stable_sort(prints, {}, [](const Print& p) { return std::tie(p.cycle, p.pe); });
  if (prints.size() <= max_prints) return;
  prints_left_out += static_cast<std::int64_t>(prints.size() - max_prints);
  prints.resize(max_prints);
}

}  // namespace weft::fabric
