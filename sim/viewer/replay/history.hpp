// Every change to the PEs in focus. page/replay.js reads what this writes.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "viewer/replay/narrator.hpp"

namespace weft::replay {

class History {
 public:
  History(const Narrator& narrator, const Rect& focus, std::optional<std::size_t> memory_share);

  void look(const fabric::Fabric& fabric, Cycle cycle);

  /// About the size of the JSON so far.
  std::size_t bytes() const { return bytes_; }
  /// The PEs looked at so far, with a visit more for each few hundred words compared.
  std::int64_t visits() const { return visits_; }

  /// Those that a route or a wavelet has had so far, beyond what the layout painted.
  ColorSet colors() const { return colors_; }

  std::string json_text() const;

 private:
  /// Each track is a list of changes: a cycle, and then what holds from that cycle on.
  struct Tracks {
    Coord pe;
    PeState state;
    std::vector<Word> words;
    std::string activity;
    std::string threads;   ///< The phase, then a list of pieces.
    std::string queues;    ///< A list of pieces,
    std::string switches;  ///< and here too.
    std::string router;    ///< A list of pieces for each part of a RouterView.
    std::string tasks;
    std::string latest_tasks;  ///< The last change in that.
    std::string memory;        ///< An address, then a list of the words from there on.
  };

  void note(std::string& track, Cycle cycle, const std::string& change);
  void note_state(Tracks& tracks, Cycle cycle);
  void note_tasks(Tracks& tracks, Cycle cycle);
  void note_memory(Tracks& tracks, Cycle cycle, std::span<const Word> memory);
  /// The list of the items' numbers. Like PEs say the same things, so each is stored once.
  std::string pieces(const Json& items);

  const Narrator& narrator_;
  std::optional<std::size_t> memory_share_;
  std::vector<Tracks> pes_;
  PeState state_;
  std::unordered_map<std::string, std::size_t> numbers_;
  std::string pieces_;
  std::size_t bytes_ = 0;
  std::int64_t visits_ = 0;
  ColorSet colors_ = 0;
};

}  // namespace weft::replay
