#include "engine/forward/period/timing.hpp"

#include <algorithm>

#include "engine/forward/trace.hpp"
#include "fabric/core/threads.hpp"

namespace weft::engine::forward {
namespace {

using fabric::Tile;
using fabric::Wavelet;

class Description {
 public:
  Description(Cycle cut, Cycle epoch) : cut_(cut), tick_(cut - epoch) {}

  std::string take() { return std::move(bytes_); }

  void add_tile(Tile& tile, const SteeringTable& steering) {
    const fabric::Floorplan& floor = *tile.plan->floor;
    add_bytes(&tile.router.switches, 1);
    add(tile.router.torn_down);
    for (const fabric::Buffer& buffer : floor.buffers) add_queue(tile.queue(buffer.queue));
    for (const FilterState& filter : std::span(tile.filters(), floor.kind->filters.size()))
      add(filter.count, filter.limit, filter.last_kept, filter.laps);
    if (floor.configuration != 0) add_bytes(&tile.configuration(), 1);
    if (tile.plan->own_sockets != 0) add_bytes(tile.sockets(), tile.kernel().sockets.size());
    if (floor.tasks != 0) add_bytes(&tile.tasks(), 1);
    if (floor.code != nullptr) add_core(tile, steering[tile]);
  }

  void add_cable(const std::deque<fabric::InTransit>& waiting) {
    add(waiting.size());
    for (const auto& [arrival, wavelet] : waiting) {
      add(std::max<Cycle>(arrival - cut_ + 1, 0));
      add_wavelet(wavelet);
    }
  }

 private:
  void add(auto... numbers) { (append(bytes_, static_cast<Bits>(numbers)), ...); }

  template <class T>
  void add_bytes(const T* first, std::size_t count) {
    bytes_.append(reinterpret_cast<const char*>(first), count * sizeof(T));
  }

  /// Routers read the payload of all but data.
  void add_wavelet(Wavelet wavelet) {
    add(wavelet.kind, wavelet.kind == Wavelet::Kind::data ? 0 : wavelet.payload);
  }

  void add_queue(const fabric::Queue& queue) {
    const int size = queue.size();
    add(size);
    if (size > 0) add(queue.branches_done, queue.cycles_lost);
    for (int i = 0; i < size; ++i) {
      add(std::max<Cycle>(queue.behind_head(i).arrival() - tick_ + 1, 0));
      add_wavelet(queue.behind_head(i).wavelet());
    }
    // Slots were freed in order, so only the last few can have their room still to come.
    for (int i = queue.capacity() - 1; i >= size && queue.behind_head(i).room() > tick_; --i)
      add(queue.behind_head(i).room() - tick_);
    add(0);
  }

  void add_core(Tile& tile, const Steering& steering) {
    const fabric::Core& core = tile.core();
    add(std::max<Cycle>(core.free_at - tick_, 0), core.alive, core.runnable, core.last_turn,
        core.counter_control, core.counter_latch.has_value());
    for (const int id : fabric::SetBits{core.alive}) {
      const fabric::Thread& thread = tile.threads()[id];
      add(thread.pc, thread.stage, thread.parent + 1, thread.children, thread.pass, thread.fresh);
      if (thread.stage == fabric::Thread::Stage::cursor)
        add(thread.address, thread.stride, thread.left);
      if (fabric::Threads(tile).operates(id)) {
        const std::span latch = tile.latch(id).as_bytes();
        add_bytes(latch.data(), latch.size());
      }
    }
    add_bytes(tile.fifo_wants(), tile.kernel().vector_fifos.size());
    // These lie among the values, but a thread that only waits reads them too.
    for (const Fifo& fifo : tile.kernel().fifos) add_bytes(tile.memory() + fifo.counters, 4);
    for (const std::int32_t descriptor : steering.descriptors) add(tile.memory()[descriptor]);
  }

  Cycle cut_;
  Cycle tick_;
  std::string bytes_;
};

}  // namespace

std::string Timing::describe(int part, Cycle cut) const {
  Description description(cut, fabric_.world().epoch);
  if (part == 0) {
    for (const auto& waiting : fabric_.world().cable_ends) description.add_cable(waiting);
  } else {
    for (Tile* tile : std::span(fabric_.row(part - 1), fabric_.width())) {
      if (tile != nullptr) description.add_tile(*tile, steering_);
    }
  }
  return description.take();
}

void Timing::remember(Cycle cut) {
  parts_.resize(1 + fabric_.rows().size());
  workers_.run(static_cast<int>(parts_.size()),
               [&](int part) { parts_[part] = describe(part, cut); });
}

bool Timing::has_returned(Cycle cut) {
  std::vector<char> differs(parts_.size());
  workers_.run(static_cast<int>(parts_.size()),
               [&](int part) { differs[part] = describe(part, cut) != parts_[part] ? 1 : 0; });
  std::vector<int> different;
  for (int part = 0; part < std::ssize(differs); ++part) {
    if (differs[part] != 0) different.push_back(part);
  }
  if (different.empty()) return true;
  // Rows often settle one after another, so once the middle one has, half of them have.
  differed_ = different[different.size() / 2];
  glances_.clear();
  return false;
}

int Timing::glance(Cycle cut) {
  glances_.push_back(describe(differed_, cut));
  const auto same = std::find(glances_.rbegin() + 1, glances_.rend(), glances_.back());
  return same == glances_.rend() ? 0 : static_cast<int>(same - glances_.rbegin());
}

}  // namespace weft::engine::forward
