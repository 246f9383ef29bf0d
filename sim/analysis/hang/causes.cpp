#include "analysis/hang/causes.hpp"

#include <algorithm>
#include <unordered_map>

namespace weft::analysis {
namespace {

bool is_thread(const Waiter& waiter) { return waiter.kind == Waiter::Kind::thread; }

class Search {
 public:
  Search(const Image& image, const Snapshot& snapshot) : image_(image), waits_(image, snapshot) {}

  void follow(const Waiter& start) {
    const std::size_t fresh = causes_.size();
    std::vector<Waiter> path;
    std::size_t found = fresh;
    for (Waiter at = start;;) {
      const auto [entry, is_new] = cause_of_.try_emplace(key_of(at), fresh);
      if (!is_new) {
        found = entry->second;
        if (found == fresh) causes_.push_back({.chain = {std::ranges::find(path, at), path.end()}});
        break;
      }
      path.push_back(at);
      const auto next = waits_.next(at);
      if (const auto* end = std::get_if<DeadEnd>(&next)) {
        const auto nearest =
            std::find_if(path.rbegin(), path.rend(),
                         [&](const Waiter& waiter) {
                           return is_thread(waiter) && !waits_.thread_of(waiter).at_rest;
                         })
                .base() -
            1;
        causes_.push_back({*end, {nearest, path.end()}});
        break;
      }
      at = std::get<Waiter>(next);
    }
    for (const Waiter& passed : path) cause_of_[key_of(passed)] = found;
    std::vector<Coord>& held = causes_[found].held;
    if (held.empty() || held.back() != start.pe) held.push_back(start.pe);
  }

  std::vector<Cause> causes() && { return std::move(causes_); }

 private:
  std::uint64_t key_of(const Waiter& waiter) const {
    const unsigned which = is_thread(waiter) ? waiter.thread : number(waiter.color);
    return image_.kind_of.index(waiter.pe) << 16 | static_cast<unsigned>(waiter.kind) << 12 |
           number(waiter.port) << 8 | which;
  }

  const Image& image_;
  Waits waits_;
  std::unordered_map<std::uint64_t, std::size_t> cause_of_;
  std::vector<Cause> causes_;
};

}  // namespace

std::vector<Cause> find_causes(const Image& image, const Snapshot& snapshot) {
  Search search(image, snapshot);
  for_each_coord(image.kind_of, [&](Coord pe) {
    for (std::uint8_t index = 0; const ThreadState& thread : snapshot.at(pe).threads) {
      if (!thread.at_rest && thread.activity != Activity::join)
        search.follow({.pe = pe, .thread = index});
      ++index;
    }
  });
  return std::move(search).causes();
}

}  // namespace weft::analysis
