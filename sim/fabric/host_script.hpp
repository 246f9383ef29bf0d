// The calls that a host makes to a fabric while it runs, in order. They are plain data, so the same
// script gives the same run again. engine/host/conductor.hpp says when each takes effect.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/geometry.hpp"
#include "base/ids.hpp"

namespace weft {

struct HostCall {
  enum class Kind : std::uint8_t {
    write,   ///< Copies `words` to the export `name`,
    read,    ///< or brings words from it.
    feed,    ///< Streams `words` in on `color`,
    drain,   ///< or brings the next words that have left on it.
    launch,  ///< Calls the export `name` with `words`, on each PE that has it.
    wait,    ///< The host does nothing more until the call `awaited` is done, or else all are.
    poll,    ///< Likewise, but it gives up after a while.
  };
  Kind kind = Kind::wait;
  std::string label;  ///< For messages: "memcpy_d2h at run.py:31".
  std::string name;
  Color color{};
  std::optional<std::size_t> awaited;

  /// It is for `columns` by `rows` PEs, which lie `stride` apart. They are numbered row by row.
  Coord first;
  int columns = 0;
  int rows = 0;
  Coord stride{1, 1};
  int count = 0;          ///< Elements for each PE.
  int element_words = 2;  ///< In memory. An element of one word is the low half of the host's.
  /// `count` for each PE; but the PEs of a row, or of a column, may all share those of the first.
  std::vector<std::uint32_t> words;
  bool rows_share = false;
  bool columns_share = false;

  int pes() const { return columns * rows; }
  Coord pe(int index) const {
    return {first.x + index % columns * stride.x, first.y + index / columns * stride.y};
  }
  /// The elements that pass between the host and the fabric.
  std::int64_t elements() const {
    return std::int64_t{count} * (rows_share ? 1 : columns) * (columns_share ? 1 : rows);
  }
  std::span<const std::uint32_t> words_for(int index) const {
    const std::size_t column = rows_share ? 0 : index % columns;
    const std::size_t row = columns_share ? 0 : index / columns;
    return std::span(words).subspan((row * (rows_share ? 1 : columns) + column) * count, count);
  }
  bool is_copy() const { return kind <= Kind::read; }
  bool is_stream() const { return kind == Kind::feed || kind == Kind::drain; }
  bool brings_words() const { return kind == Kind::read || kind == Kind::drain; }
};

struct HostScript {
  /// Each PE that one names has the export or the stream for it, and each wait follows its call.
  std::deque<HostCall> calls;
  int channels = 1;  ///< That share a copy, by rows.
};

}  // namespace weft
