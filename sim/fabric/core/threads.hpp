// Starting, joining and ending a core's threads, and keeping track of which are at rest.
#pragma once

#include <bit>

#include "fabric/tile.hpp"

namespace weft::fabric {

/// A view of the threads of a tile with code, by number.
class Threads {
 public:
  explicit Threads(Tile& tile) : tile_(tile) {}

  Thread& operator[](int id) const { return tile_.threads()[id]; }
  const Decoded& instruction(int id) const { return tile_.plan->code->instructions[pc(id)]; }
  /// Those of the instruction at which it stands.
  Channels channels(int id) const {
    const Decoded& next = instruction(id);
    if (operates(id)) return channels_of(tile_.latch(id), tile_.kernel());
    return next.has_descriptors ? channels_of(next, tile_.frame()) : next.channels;
  }
  std::int32_t pc(int id) const { return (*this)[id].pc; }
  /// Whether it is in the middle of a vector operation, and so has a latch.
  bool operates(int id) const {
    return (*this)[id].in_elements() && instruction(id).form == Decoded::Form::operation;
  }

  /// Starts a thread that is no one's child.
  void start_at(int id, std::int32_t entry) const {
    (*this)[id] = {.pc = entry, .pass = static_cast<std::uint8_t>(id)};
    tile_.core().alive |= thread_bit(id);
    tile_.core().runnable |= thread_bit(id);
  }

  /// Starts those that are alive from the first cycle, beside the main thread.
  void start_first() const {
    for (int id = 1; const std::int32_t entry : tile_.kernel().thread_entries)
      start_at(id++, entry);
  }

  /// Runs the `fork` or `spawn` at which `parent` stands, and returns the new thread.
  int start(int parent, const Instruction& launch, int most_microthreads) const {
    Core& core = tile_.core();
    const bool forks = launch.op == Op::fork;
    const int id = std::countr_one(core.alive | 1U);  // The main thread's place is never reused.
    if (id >= tile_.kernel().threads || tile_.kernel().is_microthread(id) ||
        (forks && core.microthreads == most_microthreads)) {
      const int latest = std::bit_width(core.alive & ~thread_bit(parent)) - 1;
      throw Fault{.kind = Fault::Kind::microthreads,
                  .other_pc = latest < 0 ? -1 : pc(latest),
                  .bound = most_microthreads};
    }
    (*this)[id] = {.pc = launch.target,
                   .parent = static_cast<std::int8_t>(forks ? parent : -1),
                   .pass = static_cast<std::uint8_t>(forks ? (*this)[parent].pass : id)};
    core.alive |= thread_bit(id);
    core.runnable |= thread_bit(id);
    if (forks) {
      ++core.microthreads;
      ++(*this)[parent].children;
    }
    return id;
  }

  /// Whether the thread's children have all ended. If not, it sleeps until they have.
  bool join(int id) const {
    if ((*this)[id].children == 0) return true;
    tile_.core().runnable &= ~thread_bit(id);
    return false;
  }

  void end(int id) const {
    Core& core = tile_.core();
    core.alive &= ~thread_bit(id);
    core.runnable &= ~thread_bit(id);
    if ((*this)[id].parent < 0) return;
    const int parent = (*this)[id].parent;
    --core.microthreads;
    if (--(*this)[parent].children == 0) core.runnable |= thread_bit(parent);
  }

  // A server's `forever` loop ends every run waiting for input, and that is no deadlock. So a
  // thread that waits at the first read of a pass of an endless loop is said to be at rest.

  void begin_pass(int id) const {
    (*this)[id].pass = id;
    (*this)[id].fresh = true;
  }
  void note_read(int id) const { (*this)[(*this)[id].pass].fresh = false; }
  bool has_not_read(int id) const { return (*this)[(*this)[id].pass].fresh; }

  /// The loop may have read, which counts for the pass that the thread is back in.
  void leave_endless(int id) const {
    Thread& self = (*this)[id];
    self.fresh = false;
    if (self.parent >= 0) self.pass = (*this)[self.parent].pass;
    note_read(id);
  }

 private:
  Tile& tile_;
};

}  // namespace weft::fabric
