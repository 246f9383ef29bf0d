// Where a run's cycles and wavelets went. It is all counters, so a long run takes no more memory.
#pragma once

#include <array>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "analysis/source_lines.hpp"
#include "fabric/observe/observer.hpp"

namespace weft::analysis {

/// Cycles, for each activity.
struct Split {
  std::array<Cycle, activity_count> parts{};

  Cycle& operator[](Activity activity) { return parts[static_cast<int>(activity)]; }
  Cycle operator[](Activity activity) const { return parts[static_cast<int>(activity)]; }
  Cycle total() const { return std::accumulate(parts.begin(), parts.end(), Cycle{0}); }
  Cycle waiting() const { return total() - (*this)[Activity::running] - (*this)[Activity::rest]; }
};

struct LineProfile {
  SourceLine line;
  Split cycles;  ///< Of every thread of every PE, so several may count the same cycle.
};

struct TileProfile {
  bool has_code = false;
  Split cycles;  ///< They add up to the run's. A PE as a whole never waits to join or for a turn.
  std::array<std::int64_t, link_ports.size()> sent{};  ///< Wavelets, by link or cable.
};

struct LinkLoad {
  Coord pe;  ///< The sender.
  Port port = Port::left;
  std::int64_t wavelets = 0;
  Coord to;  ///< The neighbor, or the far end of a cable.
};

struct QueueLoad {
  BufferSite site;
  std::string color;  ///< Several, with commas, if wavelets of several entered it.
  int peak = 0;
  std::int64_t wavelets = 0;  ///< All that entered it.
  std::string socket;         ///< The owner of a queue that the kernel can recolor.
};

/// A profile names this many links, and this many queues.
inline constexpr std::size_t ranked_places = 20;

struct Profile {
  Cycle cycles = 0;
  int link_width = 1;
  bool by_compass = false;
  std::vector<LineProfile> lines;  ///< Those with any cycles, in order of file and number.
  Grid<TileProfile> tiles;
  std::vector<LinkLoad> links;    ///< The busiest first.
  std::vector<QueueLoad> queues;  ///< The fullest first, by share of their capacity.
};

class Profiler final : public Observer {
 public:
  explicit Profiler(const Image& image) : image_(image), lines_(image) {}

  /// Once, after the run.
  Profile take() { return std::move(profile_); }

  void begin(std::span<const BufferSite> buffers) override;
  void end(Cycle cycles) override;
  void on_interval(const Interval& interval) override;
  void on_gap(const Gap& gap) override;
  void on_turn(const Turn& turn) override;
  void on_copy(const Copy& copy) override;
  void on_feed(const Feed& feed) override;
  void on_level(const Level& level) override;

 private:
  struct Traffic {
    int peak = 0;
    std::int64_t wavelets = 0;
    ColorSet colors = 0;
  };

  void rank_links();
  void rank_queues();

  const Image& image_;
  SourceLines lines_;
  std::span<const BufferSite> buffers_;
  std::vector<Traffic> traffic_;  ///< By buffer.
  std::map<int, LinkLoad> cables_;
  Profile profile_;
};

}  // namespace weft::analysis
