// When the tiles of one row are to be stepped.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <queue>
#include <vector>

#include "fabric/tile.hpp"

namespace weft::engine {

using fabric::never;
using fabric::Tick;

/// A wheel of bitmaps for the next few cycles, and a heap for the rest. Booking a visit twice, or
/// one that is not needed, costs time but changes nothing.
class alignas(fabric::cache_line) Agenda {
 public:
  /// The wheel spans this many ticks from the start of a window.
  static constexpr int wheel_size = 64;
  static constexpr int word_bits = 64;

  explicit Agenda(int width)
      : words_((width + word_bits - 1) / word_bits), wheel_(std::size_t{wheel_size} * words_) {}

  int words() const { return words_; }
  bool has(Tick tick) const { return (booked_ >> slot(tick) & 1U) != 0; }

  /// Books the tiles `word` × 64 + each bit of `tiles`, within the wheel's span.
  void book(Tick tick, int word, std::uint64_t tiles) {
    wheel_[slot(tick) * words_ + word] |= tiles;
    booked_ |= std::uint64_t{1} << slot(tick);
  }
  void book(Tick tick, int x) { book(tick, x / word_bits, std::uint64_t{1} << x % word_bits); }
  void cancel(Tick tick, int x) {
    wheel_[slot(tick) * words_ + x / word_bits] &= ~(std::uint64_t{1} << x % word_bits);
  }
  void book_far(Tick tick, int x) { far_.emplace(tick, x); }

  /// The bitmap of a tick, which the caller must zero.
  std::uint64_t* take(Tick tick) {
    booked_ &= ~(std::uint64_t{1} << slot(tick));
    return &wheel_[slot(tick) * words_];
  }

  std::vector<int> tiles_at(Tick tick) const {
    std::vector<int> tiles;
    for (int word = 0; word < words_; ++word) {
      for (const int x : fabric::SetBits{wheel_[slot(tick) * words_ + word]}) {
        tiles.push_back(word * word_bits + x);
      }
    }
    return tiles;
  }

  /// The first booking. None is before `from`, and the wheel's are within its span from there.
  Tick first(Tick from) const {
    const Tick far = far_.empty() ? never : far_.top().first;
    if (booked_ == 0) return far;
    return std::min(far, from + std::countr_zero(std::rotr(booked_, static_cast<int>(slot(from)))));
  }

  /// Moves onto the wheel what a window that starts at `start` can reach, and counts it.
  int open(Tick start) {
    int moved = 0;
    for (; !far_.empty() && far_.top().first < start + wheel_size; far_.pop(), ++moved) {
      book(far_.top().first, far_.top().second);
    }
    return moved;
  }

  /// Follows the epoch forward by a multiple of the wheel's size.
  void shift(Tick ticks) {
    Heap shifted;
    for (; !far_.empty(); far_.pop()) shifted.emplace(far_.top().first - ticks, far_.top().second);
    far_ = std::move(shifted);
  }

  /// Roughly the tile steps that the row took in the last window, for sharing out the next.
  std::int64_t work = 0;

 private:
  using Booking = std::pair<Tick, int>;
  using Heap = std::priority_queue<Booking, std::vector<Booking>, std::greater<>>;

  static std::size_t slot(Tick tick) { return static_cast<std::size_t>(tick) % wheel_size; }

  std::uint64_t booked_ = 0;  ///< The slots of the wheel that hold something.
  int words_;
  std::vector<std::uint64_t> wheel_;
  Heap far_;
};

}  // namespace weft::engine
