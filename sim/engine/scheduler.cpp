#include "engine/scheduler.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "engine/prefetch.hpp"
#include "fabric/router/router.hpp"

namespace weft::engine {
namespace {

/// With more bands than threads, a thread that ends early finds something to do.
constexpr int bands_per_thread = 2;

/// A wedge touches the rows this near to its seam, so two seams keep twice as far apart.
int reach(int window_length) { return window_length + 1; }

/// A window short enough for the wedges to be a small part of bands of this many rows.
int shared_length(const Window& window, std::int64_t rows) {
  return static_cast<int>(std::clamp<std::int64_t>(rows / 3, 1, window.length));
}

/// In a window of under four cycles, tiles move between the cores' caches nearly as often as they
/// work, so sharing it takes more work to pay.
int grain_factor(int window_length) { return std::max(1, 16 / (window_length * window_length)); }

/// Adds a tile's `bit` to the word of each of its `ports`.
void mark(std::array<std::uint64_t, link_ports.size()>& words, PortSet ports, std::uint64_t bit) {
#pragma GCC unroll 4
  for (std::size_t port = 0; port < words.size(); ++port)
    words[port] |= bit * (ports.bits >> port & 1U);
}

/// A core that is next due after this many cycles has done about a tile step's worth of work.
constexpr int cycles_per_step = 32;

}  // namespace

Scheduler::Scheduler(Part& part, Workers& workers, std::int64_t grain)
    : part_(part),

      interior_{{part.own.begin + part.borders_below(), part.own.end - part.borders_above()},
                part.borders_below(),
                -part.borders_above()},
      workers_(workers),
      grain_(grain),
      agendas_(fabric_.rows().size(), Agenda(fabric_.width())),
      tasks_(workers.count() > 1 ? bands_per_thread * workers.count() : 1,
             Task{fabric_.blank_journal()}) {
  for (int y = part.own.begin; y < part.own.end; ++y) {
    for (int x = 0; x < fabric_.width(); ++x) {
      const fabric::Tile* tile = fabric_.tile({x, y});
      if (tile == nullptr || (tile->core_due >= never && tile->pending == 0)) continue;
      book({x, y}, 0);
    }
  }
}

Tick Scheduler::next_tick(Tick from) {
  Tick next = never;
  Rows still_booked;
  for (int y = booked_.begin; y < booked_.end; ++y) {
    const Tick first = agenda(y).first(from);
    if (first >= never) continue;
    next = std::min(next, first);
    still_booked.include(y);
  }
  booked_ = still_booked;
  return next;
}

Tick Scheduler::run_window(Tick start, Tick limit) {
  std::int64_t work = 0;
  for (int y = booked_.begin; y < booked_.end; ++y) {
    agenda(y).work += agenda(y).open(start);
    work += agenda(y).work;
  }
  Window window{start, std::min(longest_window, limit - start), limit};
  const bool has_cables = !fabric_.world().setup->cables.empty();
  if (has_cables) window.length = std::min(window.length, fabric_.world().cable_cycles);
  const int ranks = part_.ranks.count();
  if (ranks > 1) window.length = shared_length(window, fabric_.image().kind_of.height / ranks);
  std::vector<int> seams;
  if (workers_.count() > 1 && shares_windows) {
    // Ranks must agree on the length, so they cannot fit it to their own work.
    const int length =
        ranks > 1 ? window.length : shared_length(window, booked_.size() / std::ssize(tasks_));
    if (work * length >= grain_ * grain_factor(length) * last_length_)
      seams = choose_seams(length, work);
    if (!seams.empty()) window.length = length;
  }
  last_length_ = window.length;
  for (int y = booked_.begin; y < booked_.end; ++y) agenda(y).work = 0;

  for (Task& task : tasks_) task.active = booked_;
  if (seams.empty()) {
    run_trapezoid(window, interior_, tasks_.front());
  } else {
    run_bands(window, seams);
  }
  if (ranks > 1 || part_.wraps()) run_borders(window);
  for (const Task& task : tasks_) {
    if (task.active.size() == 0) continue;
    booked_.include(task.active.begin);
    booked_.include(task.active.end - 1);
  }
  if (has_cables) carry_cables(start + window.length);
  return start + window.length;
}

void Scheduler::run_cores_ahead(Tick next, Tick limit) {
  fabric::Surroundings& world = fabric_.world();
  fabric::Moment moment{&world, &tasks_.front().journal, world.epoch + next - 1, next - 1, limit};
  for (int y = booked_.begin; y < booked_.end; ++y) {
    for (int x = 0; x < fabric_.width(); ++x) {
      moment.pe = {x, y};
      fabric::Tile* tile = fabric_.tile(moment.pe);
      if (tile == nullptr || tile->core_due >= limit) continue;
      const Tick router_due = fabric::step_core(*tile, moment);
      const Tick due = std::min(router_due, tile->core_due);
      if (due < never) agenda(y).book_far(std::max(due, next), x);
    }
  }
}

/// Cuts the rows into bands of about equal work. A seam lies below the row that it names.
std::vector<int> Scheduler::choose_seams(int length, std::int64_t work) {
  std::vector<int> seams;
  int lowest = part_.own.begin + (part_.borders_below() ? 2 * reach(length) : 1);
  const int highest = part_.own.end - (part_.borders_above() ? 2 * reach(length) : 1);
  std::int64_t below = 0;
  for (int y = booked_.begin; y < booked_.end && seams.size() + 1 < tasks_.size(); ++y) {
    if (y >= lowest && y <= highest &&
        below * std::ssize(tasks_) >= work * (std::ssize(seams) + 1)) {
      seams.push_back(y);
      lowest = y + 2 * reach(length);
    }
    below += agenda(y).work;
  }
  return seams;
}

void Scheduler::run_bands(const Window& window, const std::vector<int>& seams) {
  const int last = static_cast<int>(seams.size());
  std::vector<std::atomic<int>> bands_done(seams.size());
  workers_.run(last + 1, [&](int band) {
    Task& task = tasks_[band];
    Trapezoid region = interior_;
    if (band > 0) region = {{seams[band - 1] + 1, region.first.end}, 1, region.end_slope};
    if (band < last) region = {{region.first.begin, seams[band] - 1}, region.begin_slope, -1};
    run_trapezoid(window, region, task);

    // Of the two bands at a seam, the one that ends last fills the wedge.
    for (int seam = std::max(band - 1, 0); seam <= std::min(band, last - 1); ++seam) {
      if (bands_done[seam].fetch_add(1) == 0) continue;
      const int y = seams[seam];
      task.active.include(std::max(y - reach(window.length), fabric_.rows().begin));
      task.active.include(std::min(y + reach(window.length), fabric_.rows().end) - 1);
      run_trapezoid(window, {{y - 1, y + 1}, -1, 1}, task);
    }
  });
}

void Scheduler::run_trapezoid(const Window& window, const Trapezoid& region, Task& task) {
  const Rows& active = task.active;
  const int lowest = region.first.begin + std::min(0, region.begin_slope * window.length);
  const int highest = region.first.end + std::max(0, region.end_slope * window.length);
  for (int diagonal = std::max(active.begin, lowest);
       diagonal < std::min(active.end, highest) + window.length; ++diagonal) {
    for (int cycle = std::max(0, diagonal - active.end + 1);
         cycle < window.length && diagonal - cycle >= active.begin; ++cycle) {
      const int y = diagonal - cycle;
      const Tick tick = window.start + cycle;
      if (region.contains(y, cycle) && agenda(y).has(tick)) run_row(window, y, tick, task);
    }
  }
}

void Scheduler::run_row(const Window& window, int y, Tick tick, Task& task) {
  Agenda& row = agenda(y);
  fabric::Tile* const* tiles = fabric_.row(y);
  fabric::Moment moment{&fabric_.world(), &task.journal, fabric_.world().epoch + tick, tick,
                        window.limit,     {0, y}};
  std::uint64_t* due = row.take(tick);
  for (int word = 0; word < row.words(); ++word) {
    if (due[word] == 0) continue;
    Neighbors takers{};
    Neighbors senders{};
    bool frees_room = false;
    std::uint64_t again = 0;  // Tiles to step in the next cycle.
    for (std::uint64_t left = std::exchange(due[word], 0); left != 0; left &= left - 1) {
      const std::uint64_t bit = left & -left;
      moment.pe.x = word * Agenda::word_bits + std::countr_zero(left);
      fabric::Tile& tile = *tiles[moment.pe.x];
      prefetch_next(tiles + std::ptrdiff_t{word} * Agenda::word_bits, left - bit, tick);
      prefetch_if_cold(tile, tick);
      const fabric::Wakeups wakeups = fabric::step_tile(tile, moment);
      ++row.work;
      mark(takers, wakeups.takers, bit);
      if (!wakeups.senders.empty()) [[unlikely]] {
        mark(senders, wakeups.senders, bit);
        frees_room = true;
      }
      if (wakeups.self == tick + 1) {
        again |= bit;
      } else if (wakeups.self < window.start + Agenda::wheel_size) {
        row.book(wakeups.self, word, bit);
      } else if (wakeups.self < never && wakeups.self != tile.booked) {
        tile.booked = wakeups.self;
        row.book_far(wakeups.self, moment.pe.x);
        row.work += (wakeups.self - tick) / cycles_per_step;
      }
    }
    if (again != 0) row.book(tick + 1, word, again);
    book_neighbors(y, word, takers, tick + hop_, task);
    if (frees_room) book_neighbors(y, word, senders, tick + 1, task);
  }
}

[[gnu::always_inline]] inline void Scheduler::book_neighbors(int y, int word, const Neighbors& of,
                                                             Tick tick, Task& task) {
  const auto [left, right, up, down] = wraps_ ? book_across_edges(y, word, of, tick) : of;
  Agenda& row = agenda(y);
  if (const std::uint64_t beside = left >> 1 | right << 1) row.book(tick, word, beside);
  if ((left & 1U) != 0) row.book(tick, word * Agenda::word_bits - 1);
  if (right >> (Agenda::word_bits - 1) != 0) row.book(tick, (word + 1) * Agenda::word_bits);
  if (up != 0) {
    agenda(y + 1).book(tick, word, up);
    task.active.end = std::max(task.active.end, y + 2);
  }
  if (down != 0) {
    agenda(y - 1).book(tick, word, down);
    task.active.begin = std::min(task.active.begin, y - 1);
  }
}

Scheduler::Neighbors Scheduler::book_across_edges(int y, int word, Neighbors of, Tick tick) {
  auto& [left, right, up, down] = of;
  const Grid<std::uint32_t>& whole = fabric_.image().kind_of;
  const auto take = [&](std::uint64_t& tiles, int x) {
    const std::uint64_t bit =
        x / Agenda::word_bits == word ? std::uint64_t{1} << x % Agenda::word_bits : 0;
    return (std::exchange(tiles, tiles & ~bit) & bit) != 0;
  };
  if (take(left, 0)) agenda(y).book(tick, whole.width - 1);
  if (take(right, whole.width - 1)) agenda(y).book(tick, 0);
  // These rows are stepped only by run_borders, for which every row is active.
  if (y == whole.height - 1 && up != 0) agenda(0).book(tick, word, std::exchange(up, 0));
  if (y == 0 && down != 0) agenda(whole.height - 1).book(tick, word, std::exchange(down, 0));
  return of;
}

void Scheduler::shift_epoch(Tick ticks) {
  fabric_.shift_epoch(ticks);
  for (Agenda& row : agendas_) row.shift(ticks);
}

std::optional<Cycle> Scheduler::first_fault() const {
  std::optional<Cycle> first;
  for (const Task& task : tasks_) {
    const std::optional<Fault>& fault = task.journal.fault;
    if (fault && (!first || fault->cycle < *first)) first = fault->cycle;
  }
  return first;
}

Cycle Scheduler::moved_until() const {
  Cycle last = 0;
  for (const Task& task : tasks_) last = std::max(last, task.journal.moved_until);
  return last;
}

fabric::Journal Scheduler::journal() const {
  fabric::Journal all;
  for (const Task& task : tasks_) all.merge(task.journal);
  return all;
}

}  // namespace weft::engine
