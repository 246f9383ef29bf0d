#include "viewer/replay/pe_state.hpp"

#include <algorithm>

#include "analysis/live_tile.hpp"
#include "fabric/core/frame.hpp"
#include "fabric/observe/inspect.hpp"

namespace weft::replay {
namespace {

PeStatus status_of(const TileState& tile, bool pipeline_is_busy) {
  if (pipeline_is_busy ||
      std::ranges::count(tile.threads, Activity::running, &ThreadState::activity) > 0) {
    return PeStatus::running;
  }
  if (analysis::has_ended(tile)) return PeStatus::ended;
  if (fabric::at_rest(tile)) return PeStatus::at_rest;
  return std::ranges::any_of(tile.threads, &ThreadState::sends) ? PeStatus::blocked
                                                                : PeStatus::starved;
}

/// Removes those that have a slot behind a port but are not there yet, and returns how many.
std::int64_t remove_arriving(const StreamPort& end, PeState& state) {
  std::vector<BufferState>& buffers = state.tile.buffers;
  auto last = state.wavelets.begin();
  for (auto buffer = buffers.begin(); buffer != buffers.end(); ++buffer) {
    last += buffer->count;
    if (buffer->port != end.port || buffer->color != end.color) continue;
    const auto first = std::ranges::find_if(last - buffer->count, last, &Held::arriving);
    const auto removed = static_cast<std::int32_t>(last - first);
    state.wavelets.erase(first, last);
    buffer->count -= removed;
    if (buffer->count == 0) buffers.erase(buffer);
    return removed;
  }
  return 0;
}

/// The engine gives a wavelet its slot at a cable's end as soon as one is free, which may be long
/// before the wavelet gets there. To the user it is still on the cable.
void read_cables(const fabric::Surroundings& world, const fabric::Tile& tile, PeState& state) {
  for (const fabric::Lane& lane : tile.plan->lanes) {
    if (lane.cable < 0) continue;
    const StreamPort& end = world.setup->cables[lane.cable].to;
    const std::int64_t wavelets = std::ssize(world.cable_starts[lane.cable]) +
                                  std::ssize(world.cable_ends[lane.cable]) +
                                  remove_arriving(end, state);
    if (wavelets > 0) state.cables.push_back({end, wavelets});
  }
}

}  // namespace

void read_pe(const fabric::Fabric& fabric, Coord pe, Cycle cycle, PeState& state) {
  fabric::Tile* tile = fabric.tile(pe);
  fabric::describe(tile, state.tile);
  state.status = PeStatus::no_code;
  state.wavelets.clear();
  state.fifo_sizes.clear();
  state.cables.clear();
  if (tile == nullptr) return;

  const Cycle epoch = fabric.world().epoch;
  for (const fabric::Buffer& buffer : tile->plan->floor->buffers) {
    const fabric::Queue& queue = tile->queue(buffer.queue);
    for (int i = 0; i < queue.size(); ++i) {
      const fabric::Slot& slot = queue.behind_head(i);
      const auto [payload, kind] = slot.wavelet();
      state.wavelets.push_back({payload, kind, cycle > 0 && epoch + slot.arrival() >= cycle});
    }
  }
  read_cables(fabric.world(), *tile, state);
  const Kernel* kernel = fabric.image().kernel_at(pe);
  if (kernel == nullptr) return;
  state.status = status_of(state.tile, fabric::busy_until(*tile, epoch) > cycle);
  const fabric::Frame frame(tile->memory(), *kernel);
  for (const Fifo& fifo : kernel->fifos) state.fifo_sizes.push_back(frame.fifo_size(fifo));
}

Rect focus_around(const Image& image, Coord centre) {
  const Rect all{0, 0, image.kind_of.width, image.kind_of.height};
  if (all.area() <= max_detailed_pes) return all;
  // A fabric that is narrower than the square gets a longer stretch instead.
  constexpr int area = focus_side * focus_side;
  const int width = std::min(all.width, area / std::min(all.height, focus_side));
  const int height = std::min(all.height, area / width);
  return {std::clamp(centre.x - width / 2, 0, all.width - width),
          std::clamp(centre.y - height / 2, 0, all.height - height), width, height};
}

std::vector<Coord> pes_of(const Rect& focus) {
  std::vector<Coord> pes;
  for (int y = focus.y; y < focus.y + focus.height; ++y) {
    for (int x = focus.x; x < focus.x + focus.width; ++x) pes.push_back({x, y});
  }
  return pes;
}

std::optional<std::size_t> memory_share(const Image& image, const Rect& focus) {
  std::vector<std::size_t> sizes;
  for (const Coord pe : pes_of(focus)) {
    if (const Kernel* kernel = image.kernel_at(pe)) sizes.push_back(kernel->memory.size());
  }
  std::ranges::sort(sizes);
  std::size_t left = max_shown_words;
  for (std::size_t whole = 0; whole < sizes.size(); ++whole) {
    const std::size_t share = left / (sizes.size() - whole);
    if (sizes[whole] > share) return share;
    left -= sizes[whole];
  }
  return std::nullopt;
}

std::span<const Word> shown_memory(const fabric::Fabric& fabric, Coord pe,
                                   std::optional<std::size_t> share) {
  const Kernel* kernel = fabric.image().kernel_at(pe);
  if (kernel == nullptr) return {};
  const std::size_t size = kernel->memory.size();
  return {fabric.tile(pe)->memory(), std::min(size, share.value_or(size))};
}

}  // namespace weft::replay
