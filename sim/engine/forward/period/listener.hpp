// Guesses the fabric's period by listening to one PE. If the whole repeats, so does every part.
#pragma once

#include <optional>
#include <vector>

#include "engine/forward/steering.hpp"
#include "fabric/fabric.hpp"
#include "fabric/witness.hpp"

namespace weft::engine::forward {

struct Rhythm {
  Cycle period = 0;
  std::size_t round = 0;  ///< The beats in a period.
  std::size_t heard = 0;  ///< When it was found.
  /// The middle of the PE's longest time between transfers. The others are likeliest to be between
  /// the same two then.
  Cycle lull = 0;
};

/// It listens for as long as it lives.
class Listener final : public fabric::Witness {
 public:
  Listener(fabric::Fabric& fabric, fabric::Tile& tile, const Steering& steering);
  ~Listener() override;
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  void ran(const fabric::Datapath& path, const fabric::Decoded& instruction) override;
  void latched(int thread) override { runner_ = thread; }

  std::size_t beats() const { return beats_.size(); }
  /// 0 if there is none.
  Cycle latest_beat() const { return beats_.empty() ? 0 : beats_.back().cycle; }
  /// If the later half of what it has heard, or more, is two or more rounds of the same.
  std::optional<Rhythm> rhythm() const;
  /// Whether all that it has heard since goes on in that rhythm.
  bool keeps(const Rhythm& rhythm) const;

  static constexpr std::size_t max_beats = 1 << 17;

 private:
  /// The end of an instruction.
  struct Beat {
    std::uint64_t hash = 0;  ///< Of which it was, what steered it, and the time since the last.
    Cycle cycle : 63;
    bool transfers : 1;
  };

  fabric::Surroundings& world_;
  fabric::Tile& tile_;
  const Steering& steering_;
  std::vector<Beat> beats_;
  int runner_ = 0;  ///< Of the latest vector operation.
};

}  // namespace weft::engine::forward
