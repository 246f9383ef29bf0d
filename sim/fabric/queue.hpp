// A bounded buffer of wavelets: a router's buffer, or a core's queue with the ramp's slots.
//
// In hardware every tile acts at once, so a simulator must keep one tile from seeing what another
// did in the same cycle. The usual cure is two copies of all state. Here, every slot is stamped
// instead: a full one says when its wavelet arrives, and an empty one when its room shows to the
// producer. A stamp always lies after the cycle that wrote it, so it does not matter whether the
// producer or the consumer is stepped first, and a core may fill or drain slots far ahead of its
// router. One slot of a link, with a hop of one cycle:
//
//     cycle 7   the sender pushes    full, stamped 8    the receiver, in its cycle 7, sees nothing
//     cycle 8   the receiver pops    empty, stamped 9   the sender, in its cycle 8, sees no room
//     cycle 9   the sender may push again
#pragma once

#include <cstddef>
#include <cstdint>

#include "image/arithmetic.hpp"

namespace weft::fabric {

/// A cycle, counted from the fabric's epoch so that it fits in a slot's stamp.
using Tick = std::int32_t;

/// No real tick is this late. Anything from here up means "not until someone else acts".
inline constexpr Tick never = Tick{1} << 29;

struct Wavelet {
  enum class Kind : std::uint8_t {
    data,
    control,
    flip,  ///< A core's order to its own router, queued behind the wavelets that it sent earlier.
  };
  Bits payload = 0;
  Kind kind = Kind::data;
};

class Slot {
 public:
  bool full() const { return (tag_ & empty_bit) == 0; }
  /// At least `never` if it is empty.
  Tick arrival() const { return static_cast<Tick>(tag_ >> kind_bits); }
  /// At least `never` if it is full.
  Tick room() const { return static_cast<Tick>((tag_ ^ empty_bit) >> kind_bits); }
  bool has_arrived_by(Tick tick) const { return tag_ <= latest_tag(tick); }
  bool has_room_by(Tick tick) const { return (tag_ ^ empty_bit) <= latest_tag(tick); }
  Wavelet wavelet() const { return {payload_, static_cast<Wavelet::Kind>(tag_ & kind_mask)}; }
  Bits& payload() { return payload_; }

  void fill(Wavelet wavelet, Tick arrival) {
    payload_ = wavelet.payload;
    tag_ = static_cast<std::uint32_t>(arrival) << kind_bits | static_cast<unsigned>(wavelet.kind);
  }
  void clear(Tick room) { tag_ = static_cast<std::uint32_t>(room) << kind_bits | empty_bit; }

  /// Follows the epoch forward. A stamp that falls before it only needs to stay in the past.
  void shift(Tick ticks) {
    if (full()) {
      fill(wavelet(), std::max(arrival() - ticks, 0));
    } else {
      clear(std::max(room() - ticks, 0));
    }
  }

 private:
  static constexpr int kind_bits = 2;
  static constexpr std::uint32_t kind_mask = (1U << kind_bits) - 1;
  static constexpr std::uint32_t empty_bit = std::uint32_t{never} << kind_bits;

  static std::uint32_t latest_tag(Tick tick) {
    return static_cast<std::uint32_t>(tick) << kind_bits | kind_mask;
  }

  Bits payload_ = 0;
  std::uint32_t tag_ = empty_bit;
};

/// A ring whose slots lie directly behind it in the tile's storage.
class Queue {
 public:
  static constexpr std::size_t bytes(int capacity) {
    return sizeof(Queue) + capacity * sizeof(Slot);
  }
  /// Needs `bytes(capacity)` of storage.
  explicit Queue(int capacity) : capacity_(capacity) {
    for (int i = 0; i < capacity; ++i) slots()[i] = Slot{};
  }

  int capacity() const { return capacity_; }
  const Slot& head() const { return slots()[head_]; }
  const Slot& tail() const { return slots()[tail_]; }
  /// The slot that the consumer, or the producer, reaches after n others. n < capacity.
  const Slot& behind_head(int n) const { return slots()[wrapped(head_ + n)]; }
  Slot& behind_head(int n) { return slots()[wrapped(head_ + n)]; }
  const Slot& behind_tail(int n) const { return slots()[wrapped(tail_ + n)]; }

  int size() const {
    if (head_ == tail_) return head().full() ? capacity_ : 0;
    return wrapped(tail_ + capacity_ - head_);
  }

  void push(Wavelet wavelet, Tick arrival) {
    slots()[tail_].fill(wavelet, arrival);
    tail_ = next(tail_);
  }

  /// The freed room shows a cycle later.
  Wavelet pop(Tick now) {
    Slot& slot = slots()[head_];
    const Wavelet wavelet = slot.wavelet();
    slot.clear(now + 1);
    head_ = next(head_);
    return wavelet;
  }

  void shift(Tick ticks) {
    for (int i = 0; i < capacity_; ++i) slots()[i].shift(ticks);
  }

  std::int32_t sender_pc = -1;  ///< For an output queue, the last instruction that sent.
  // The router's memory of the head wavelet.
  std::uint16_t branches_done = 0;  ///< Of a multicast: a bit for each branch that has taken it.
  std::uint8_t cycles_lost = 0;     ///< Turns in a row in which another color took its port.
  // Set by a side that found it full or empty, so that the other side wakes it.
  bool producer_waits = false;
  bool consumer_waits = false;

 private:
  Slot* slots() { return reinterpret_cast<Slot*>(this + 1); }
  const Slot* slots() const { return reinterpret_cast<const Slot*>(this + 1); }
  int wrapped(int index) const { return index >= capacity_ ? index - capacity_ : index; }
  int next(int index) const { return index + 1 == capacity_ ? 0 : index + 1; }

  std::uint8_t capacity_;
  std::uint8_t head_ = 0;
  std::uint8_t tail_ = 0;
};

}  // namespace weft::fabric
