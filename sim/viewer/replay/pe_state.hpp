// One PE between two cycles, as the page and `--at` both show it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "fabric/fabric.hpp"
#include "fabric/observe/snapshot.hpp"

namespace weft::replay {

/// The legend of the page, for a PE as a whole. It sums up the Activity of each of its threads.
enum class PeStatus : std::uint8_t { no_code, running, starved, blocked, at_rest, ended };
inline constexpr std::array<std::string_view, 6> status_names{
    "no code", "running", "waiting for data", "waiting for room", "at rest", "ended"};

/// A wavelet in a buffer.
struct Held {
  Bits payload = 0;
  fabric::Wavelet::Kind kind = fabric::Wavelet::Kind::data;
  bool arriving = false;  ///< It has its slot, but was still on the link or ramp in the last cycle.

  friend bool operator==(const Held&, const Held&) = default;
};

/// What a cable has yet to bring to a router.
struct CableLoad {
  StreamPort end;
  std::int64_t wavelets = 0;

  friend bool operator==(const CableLoad&, const CableLoad&) = default;
};

struct PeState {
  PeStatus status = PeStatus::no_code;
  TileState tile;
  std::vector<Held> wavelets;            ///< Those of each of `tile.buffers` in turn, head first.
  std::vector<std::int32_t> fifo_sizes;  ///< For each of the kernel's FIFOs.
  std::vector<CableLoad> cables;         ///< Those that end here and are not empty.
};

/// Overwrites `state`, keeping its storage. The fabric has run for `cycle` cycles.
void read_pe(const fabric::Fabric& fabric, Coord pe, Cycle cycle, PeState& state);

/// The most PEs that are shown in detail, and the side of the square shown of a larger fabric.
inline constexpr int max_detailed_pes = 1024;
inline constexpr int focus_side = 16;
/// The words of memory that are shown, over all those PEs.
inline constexpr std::size_t max_shown_words = 1 << 19;

/// The PEs that are shown in detail: all, or else those around `centre`.
Rect focus_around(const Image& image, Coord centre);

std::vector<Coord> pes_of(const Rect& focus);

/// The most words that are shown of one PE, so that those in focus have no more than
/// `max_shown_words` together. What a small memory does not need goes to the others. Nothing if all
/// fits.
std::optional<std::size_t> memory_share(const Image& image, const Rect& focus);

/// The start of a PE's memory, up to `share` words.
std::span<const Word> shown_memory(const fabric::Fabric& fabric, Coord pe,
                                   std::optional<std::size_t> share);

}  // namespace weft::replay
