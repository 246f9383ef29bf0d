// What each thread did when, and which wavelets went between threads: the stuff of a trace.
#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "analysis/shadow_slots.hpp"
#include "analysis/source_lines.hpp"
#include "analysis/timeline/trace_filter.hpp"
#include "fabric/observe/inspect.hpp"

namespace weft::analysis {

struct Track {
  Coord pe;
  int thread = -1;  ///< None for the host.

  friend auto operator<=>(const Track&, const Track&) = default;
};

/// A turn that sent wavelets.
struct Sending {
  Track track;
  Cycle start = 0;
  Cycle end = 0;
  Color color{};
  int wavelets = 0;

  friend auto operator<=>(const Sending&, const Sending&) = default;
};

struct TimelineEvent {
  enum class Kind : std::uint8_t {
    interval,  ///< `what` indexes Timeline::lines.
    phase,     ///< `what` indexes Timeline::phases.
    flow,      ///< Wavelets of the color `what`, from `origin` to the turn at `start`.
    teardown,  ///< Likewise, for a teardown and the start of the handler that it caused.
  };
  Cycle start = 0;
  Track track;
  Kind kind = Kind::interval;
  Activity activity = Activity::running;
  std::int32_t what = 0;
  Cycle end = 0;
  Sending origin;
  int wavelets = 0;

  friend auto operator<=>(const TimelineEvent&, const TimelineEvent&) = default;
};

struct Timeline {
  TraceFilter filter;  ///< With the PEs and the cycles that it does cover.
  Rect fabric;
  Cycle cycles = 0;     ///< Of the run.
  bool capped = false;  ///< It ends early, so as not to have more events than the filter allows.
  std::vector<TimelineEvent> events;  ///< Sorted, and cut to the filter's cycles.
  std::vector<SourceLine> lines;
  std::vector<std::string> phases;
  std::vector<std::string> color_names;
  std::set<Track> handlers;           ///< The threads that only run tasks.
  std::map<Track, int> microthreads;  ///< The numbers of those that run vector operations.
};

class Tracer final : public Observer {
 public:
  /// Throws Error if the filter names a color, or only PEs, that the image does not have.
  Tracer(const Image& image, TraceFilter filter);

  /// Once, after the run.
  Timeline take() { return std::move(timeline_); }

  void begin(std::span<const BufferSite> buffers) override;
  void end(Cycle cycles) override;
  void on_interval(const Interval& interval) override;
  void on_turn(const Turn& turn) override;
  void on_copy(const Copy& copy) override;
  void on_release(const Release& release) override;
  void on_feed(const Feed& feed) override;
  void on_phase(const PhasePass& pass) override;

 private:
  /// What is known of a wavelet on its way.
  struct Traveller {
    Sending origin;
    Color color{};  ///< Which a swap or a cable may have changed since.

    friend bool operator==(const Traveller&, const Traveller&) = default;
  };

  void receive(const Turn& turn, const Turn::Transfer& transfer);
  void record(TimelineEvent event);
  void trim();

  const Image& image_;
  SourceLines lines_;
  fabric::PhaseNumbers phase_numbers_ = fabric::number_phases(image_);
  TraceFilter filter_;  ///< With its PEs always given.
  std::array<bool, max_colors> follows_{};
  std::span<const BufferSite> buffers_;
  ShadowSlots<Traveller> slots_;
  ShadowCables<Sending> cables_;
  std::map<Track, TimelineEvent> latest_;  ///< Each thread's last interval, which may yet grow.
  Timeline timeline_;
};

}  // namespace weft::analysis
