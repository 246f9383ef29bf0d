// Two habits of Perfetto shape the file.
//
// It draws an arrow from the end of one slice to the start of another, whatever times the arrow
// gives, and it drops an arrow's arguments. A slice for a source line spans many turns, so arrows
// between those would run backward. Each turn that an arrow touches therefore gets a slice of its
// own, inside that of its line, which also shows the counts of wavelets.
//
// It lists processes by how many slices they have, but the threads of a process in the order given.
// So the whole fabric is one process.
#include <fmt/format.h>

#include <map>
#include <optional>
#include <tuple>

#include "commands/watching/views.hpp"

namespace weft::commands {
namespace {

using analysis::Timeline;
using analysis::TimelineEvent;
using analysis::Track;

/// In the order of Activity.
constexpr std::array<std::string_view, activity_count> interval_names{"",
                                                                      "wait for a wavelet",
                                                                      "wait for room",
                                                                      "wait on a FIFO",
                                                                      "wait to join",
                                                                      "wait for the pipeline",
                                                                      "at rest"};

/// Sorts as tracks are listed: by row, column and thread, with a thread's phases above it.
struct TraceTrack {
  Track track;
  bool for_phases = false;

  auto rank() const { return std::tuple(track.pe.y, track.pe.x, track.thread, !for_phases); }
  bool operator<(const TraceTrack& other) const { return rank() < other.rank(); }

  /// The bracket keeps it apart from the number that Perfetto appends.
  std::string name(const Timeline& timeline) const {
    if (const auto found = timeline.microthreads.find(track); found != timeline.microthreads.end())
      return fmt::format("PE {} [microthread {}]", to_string(track.pe), found->second);
    const bool is_handler = timeline.handlers.contains(track);
    return fmt::format("PE {} [{}{}]", to_string(track.pe), for_phases ? "phases of " : "",
                       track.thread == 0 ? "main"
                       : is_handler      ? "handler"
                                         : fmt::format("thread {}", track.thread));
  }
};

/// A turn at which arrows start or end.
struct TracedTurn {
  Cycle end = 0;
  std::map<int, int> received;   ///< Wavelets, by color.
  std::optional<int> torn_down;  ///< The color whose teardown it takes up.
  analysis::Sending sent;
};

/// Events are too many to go through a Json tree, so only their names do.
class TraceWriter {
 public:
  explicit TraceWriter(const Timeline& timeline) : timeline_(timeline) {
    for (const std::string& phase : timeline.phases) phases_.push_back(compact_text(phase));
    for (const std::string& color : timeline.color_names) colors_.push_back(compact_text(color));
    for (const analysis::SourceLine& line : timeline.lines)
      places_.push_back(compact_text(to_string(line)));
    for (const TimelineEvent& event : timeline.events) note_tracks_and_turns(event);
    write_heading();
    for (auto& [track, place] : tracks_) {
      place = add_track(track.name(timeline));
      mark_untraced(place);
    }
    for (const TimelineEvent& event : timeline.events) write(event);
    // Of two slices that start together, the outer must come first.
    for (const auto& [at, turn] : turns_) write_turn(at.first, at.second, turn);
  }

  std::string events() && { return std::move(text_); }

 private:
  /// The members that put an event on a track.
  using Place = std::string;

  template <class... Values>
  void add(const Place& place, fmt::format_string<Values...> members, Values&&... values) {
    text_ += text_.empty() ? "{" : ",\n{";
    fmt::format_to(std::back_inserter(text_), members, std::forward<Values>(values)...);
    text_ += place;
    text_ += '}';
  }

  /// Below all the tracks so far.
  Place add_track(const std::string& name) {
    Place place = fmt::format(R"(,"pid":1,"tid":{})", ++track_count_);
    add(place, R"("ph":"M","name":"thread_name","args":{{"name":{}}})", compact_text(name));
    add(place, R"("ph":"M","name":"thread_sort_index","args":{{"sort_index":{}}})", track_count_);
    return place;
  }

  void slice(const Place& place, std::string_view category, std::string_view name_json, Cycle start,
             Cycle end, std::string_view more = "") {
    if (start >= end) return;
    add(place, R"("ph":"X","cat":"{}","name":{},"ts":{},"dur":{}{})", category, name_json, start,
        end - start, more);
  }

  void mark_untraced(const Place& place) {
    const std::string why =
        timeline_.capped ? "not traced: over the limit on events" : "not traced";
    slice(place, "untraced", R"("not traced")", 0, timeline_.filter.first);
    slice(place, "untraced", compact_text(why), timeline_.filter.end, timeline_.cycles);
  }

  void write_heading() {
    const Place traced = add_track("what is traced");
    add(traced, R"("ph":"M","name":"process_name","args":{{"name":"{}"}})",
        "Weft: 1 µs stands for 1 cycle");
    slice(traced, "traced", compact_text(coverage_text(timeline_)), timeline_.filter.first,
          timeline_.filter.end);
    mark_untraced(traced);
    if (timeline_.filter.pes == timeline_.fabric) return;
    slice(add_track("all other PEs"), "untraced", R"("not traced")", 0, timeline_.cycles);
  }

  void note_tracks_and_turns(const TimelineEvent& event) {
    tracks_.try_emplace({event.track, event.kind == TimelineEvent::Kind::phase});
    const bool is_teardown = event.kind == TimelineEvent::Kind::teardown;
    if (event.kind != TimelineEvent::Kind::flow && !is_teardown) return;
    tracks_.try_emplace({event.origin.track});
    TracedTurn& sending = turns_[{event.origin.track, event.origin.start}];
    sending.end = event.origin.end;
    sending.sent = event.origin;
    TracedTurn& receiving = turns_[{event.track, event.start}];
    receiving.end = event.end;
    if (is_teardown) {
      receiving.torn_down = event.what;
    } else {
      receiving.received[event.what] += event.wavelets;
    }
  }

  const Place& place_of(Track track, bool for_phases = false) const {
    return tracks_.at({track, for_phases});
  }

  /// Named as in "receive 2 west, send 2 east".
  void write_turn(Track track, Cycle start, const TracedTurn& turn) {
    std::vector<std::string> parts;
    const auto add_part = [&](std::string_view verb, int wavelets, int color) {
      parts.push_back(fmt::format("{} {} {}", verb, wavelets, timeline_.color_names[color]));
    };
    if (turn.torn_down) parts.push_back("teardown of " + timeline_.color_names[*turn.torn_down]);
    int received = 0;
    for (const auto& [color, wavelets] : turn.received) {
      add_part("receive", wavelets, color);
      received += wavelets;
    }
    if (turn.sent.wavelets > 0) add_part("send", turn.sent.wavelets, number(turn.sent.color));
    slice(place_of(track), "turn", compact_text(fmt::format("{}", fmt::join(parts, ", "))), start,
          turn.end,
          fmt::format(R"(,"args":{{"wavelets received":{},"wavelets sent":{}}})", received,
                      turn.sent.wavelets));
  }

  void write_interval(const TimelineEvent& interval) {
    const Place& place = place_of(interval.track);
    const std::string& line = places_[interval.what];
    if (interval.activity == Activity::running)
      return slice(place, "running", line, interval.start, interval.end);
    slice(place, to_string(interval.activity),
          fmt::format(R"("{}")", interval_names.at(static_cast<std::size_t>(interval.activity))),
          interval.start, interval.end, fmt::format(R"(,"args":{{"line":{}}})", line));
  }

  /// Its ends lie in the middle of a cycle, so that each is within the slice of one turn.
  void write_flow(const TimelineEvent& flow) {
    const std::string common =
        fmt::format(R"("cat":"wavelets","name":{},"id":{})", colors_[flow.what], ++flows_);
    add(place_of(flow.origin.track), R"("ph":"s",{},"ts":{}.5,"args":{{"wavelets":{}}})", common,
        flow.origin.start, flow.wavelets);
    add(place_of(flow.track), R"("ph":"f","bp":"e",{},"ts":{}.5)", common, flow.start);
  }

  void write(const TimelineEvent& event) {
    switch (event.kind) {
      case TimelineEvent::Kind::interval: return write_interval(event);
      case TimelineEvent::Kind::flow:
      case TimelineEvent::Kind::teardown: return write_flow(event);
      case TimelineEvent::Kind::phase:
        return slice(place_of(event.track, true), "phase", phases_[event.what], event.start,
                     event.end);
    }
  }

  const Timeline& timeline_;
  // As JSON strings.
  std::vector<std::string> phases_;
  std::vector<std::string> colors_;
  std::vector<std::string> places_;

  std::map<TraceTrack, Place> tracks_;
  std::map<std::pair<Track, Cycle>, TracedTurn> turns_;  ///< By where and when they start.
  int track_count_ = 0;
  std::int64_t flows_ = 0;
  std::string text_;
};

}  // namespace

std::string coverage_text(const Timeline& timeline) {
  const analysis::TraceFilter& filter = timeline.filter;
  if (filter.first == filter.end) return "none of the run's " + counted(timeline.cycles, "cycle");
  return fmt::format(
      "cycles {} of PEs {}, with wavelets of {}", from_to(filter.first, filter.end - 1),
      to_string(filter.pes.value_or(timeline.fabric)),
      filter.colors.empty() ? "every color"
                            : fmt::format("`{}` only", fmt::join(filter.colors, "`, `")));
}

Json coverage_json(const Timeline& timeline) {
  const analysis::TraceFilter& filter = timeline.filter;
  const auto [x, y, width, height] = filter.pes.value_or(timeline.fabric);
  return Json{{"events", timeline.events.size()},
              {"capped", timeline.capped},
              {"first_cycle", filter.first},
              {"cycles", filter.end - filter.first},
              {"pes", Json{{"x", x}, {"y", y}, {"width", width}, {"height", height}}},
              {"colors", filter.colors}};
}

std::string trace_file(const Timeline& timeline) {
  const Json about{{"format", json_format},
                   {"version", version()},
                   {"time_unit", "cycle"},
                   {"traced", coverage_text(timeline)}};
  return fmt::format("{{\"traceEvents\":[\n{}\n],\n\"otherData\":{}}}\n",
                     TraceWriter(timeline).events(), compact_text(about));
}

}  // namespace weft::commands
