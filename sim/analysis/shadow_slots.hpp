// A note for each slot of each buffer, which an observer moves in step with the wavelets.
#pragma once

#include <deque>
#include <map>
#include <span>
#include <vector>

#include "fabric/observe/observer.hpp"

namespace weft::analysis {

template <class Note>
class ShadowSlots {
 public:
  ShadowSlots() = default;
  explicit ShadowSlots(std::span<const BufferSite> buffers) {
    std::size_t slots = 0;
    rings_.reserve(buffers.size());
    for (const BufferSite& buffer : buffers) {
      rings_.push_back({slots, buffer.capacity});
      slots += buffer.capacity;
    }
    notes_.resize(slots);
  }

  /// Of the wavelet that leaves after `ahead` others.
  Note head(BufferId buffer, int ahead = 0) const {
    const Ring& ring = rings_[buffer];
    return notes_[ring.first + (ring.head + ahead) % ring.capacity];
  }
  /// Of the free slot that is filled next: what pop() left there.
  Note tail(BufferId buffer) const { return notes_[rings_[buffer].first + rings_[buffer].tail]; }

  void replace_head(BufferId buffer, Note note) {
    notes_[rings_[buffer].first + rings_[buffer].head] = note;
  }
  void push(BufferId buffer, Note note) { write(rings_[buffer], &Ring::tail, note); }
  void pop(BufferId buffer, Note left = {}) { write(rings_[buffer], &Ring::head, left); }

  std::span<Note> all() { return notes_; }

 private:
  struct Ring {
    std::size_t first = 0;
    std::int16_t capacity = 0;
    std::int16_t head = 0;
    std::int16_t tail = 0;
  };

  void write(Ring& ring, std::int16_t Ring::*end, Note note) {
    notes_[ring.first + ring.*end] = note;
    if (++(ring.*end) == ring.capacity) ring.*end = 0;
  }

  std::vector<Ring> rings_;
  std::vector<Note> notes_;
};

/// The same for cables, which hold any number: by cable, the notes of the wavelets that are on it.
template <class Note>
class ShadowCables {
 public:
  void push(int cable, Note note) { notes_[cable].push_back(note); }
  Note pop(int cable) {
    std::deque<Note>& notes = notes_[cable];
    const Note first = notes.front();
    notes.pop_front();
    return first;
  }

  template <class Visit>
  void for_each(const Visit& visit) {
    for (auto& [cable, notes] : notes_) {
      for (Note& note : notes) visit(note);
    }
  }

 private:
  std::map<int, std::deque<Note>> notes_;
};

}  // namespace weft::analysis
