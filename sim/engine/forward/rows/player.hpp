// Plays a tape on the memories of real tiles: those of the trunk, or of several strands in lanes.
#pragma once

#include <optional>
#include <vector>

#include "engine/forward/rows/tape.hpp"

namespace weft::engine::forward {

/// The values that cross one contact one way, each of which is there once it has been worked out.
using Mailbox = std::vector<std::optional<Bits>>;

class Player {
 public:
  struct Seat {
    int row = 0;                ///< The row that the first of the recorded ones stands for.
    std::vector<Mailbox*> ins;  ///< For each stream of the recording.
    std::vector<Mailbox*> outs;
  };

  /// Up to `lane_count` seats, one for each lane. The tape must outlive it.
  Player(const Tape& tape, const fabric::Fabric& fabric, std::vector<Seat> seats);

  /// Plays until it must wait for a value, or has only the stores left. Returns whether it moved.
  bool play();
  bool is_done() const { return next_ == first_store_; }
  bool has_failed() const { return has_failed_; }  ///< At a guard.
  void store();

 private:
  bool run(const Tape::Entry& entry);
  Word* cell(const Tape::Entry& entry, int lane) const {
    return origins_[lane] + offsets_[entry.arguments[0]] +
           static_cast<std::int32_t>(entry.arguments[1]);
  }

  const Tape& tape_;
  int width_;
  std::vector<Seat> seats_;
  // Like strands lie alike in the host's memory. So a PE's memory is at the lane's origin, plus the
  // PE's offset.
  std::array<Word*, lane_count> origins_{};
  std::vector<std::ptrdiff_t> offsets_;
  std::vector<Lanes> slots_;
  std::deque<Tape::Entry>::const_iterator next_ = tape_.entries.begin();
  std::deque<Tape::Entry>::const_iterator first_store_ = next_ + tape_.first_store;
  bool has_failed_ = false;
};

}  // namespace weft::engine::forward
