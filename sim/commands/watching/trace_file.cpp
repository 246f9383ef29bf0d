#include <fmt/format.h>

#include <map>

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

/// Events are too many to go through a Json tree, so only their names do.
class TraceWriter {
 public:
  explicit TraceWriter(const Timeline& timeline) : timeline_(timeline) {
    for (const std::string& phase : timeline.phases) phases_.push_back(compact_text(phase));
    for (const std::string& color : timeline.color_names) colors_.push_back(compact_text(color));
    for (const analysis::SourceLine& line : timeline.lines)
      places_.push_back(compact_text(to_string(line)));
    write_heading();
    for (const TimelineEvent& event : timeline.events) write(event);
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

  void name(const Place& place, std::string_view what, const std::string& text, std::size_t rank) {
    add(place, R"("ph":"M","name":"{}_name","args":{{"name":{}}})", what, compact_text(text));
    add(place, R"("ph":"M","name":"{}_sort_index","args":{{"sort_index":{}}})", what, rank);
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
    const Place traced = R"(,"pid":1,"tid":1)";
    name(traced, "process", "Weft: 1 µs stands for 1 cycle", 0);
    name(traced, "thread", "what is traced", 0);
    slice(traced, "traced", compact_text(coverage_text(timeline_)), timeline_.filter.first,
          timeline_.filter.end);
    mark_untraced(traced);
    if (timeline_.filter.pes == timeline_.fabric) return;
    const Place others = R"(,"pid":1,"tid":2)";
    name(others, "thread", "all other PEs", 1);
    slice(others, "untraced", R"("not traced")", 0, timeline_.cycles);
  }

  /// Names a track when it is first used. Perfetto wants every process and thread to have a number
  /// of its own.
  const Place& place_of(Track track, bool for_phases = false) {
    const auto [entry, is_new] = tracks_.try_emplace({track, for_phases});
    Place& place = entry->second;
    if (!is_new) return place;
    const auto [process, is_new_pe] = processes_.try_emplace(track.pe, next_number_);
    if (is_new_pe) ++next_number_;
    place = fmt::format(R"(,"pid":{},"tid":{})", process->second, next_number_++);
    if (is_new_pe) {
      const auto row = static_cast<std::size_t>(track.pe.y) * timeline_.fabric.width;
      name(place, "process", "PE " + to_string(track.pe), 1 + row + track.pe.x);
    }
    const std::string thread = track.thread == 0 ? "main" : fmt::format("thread {}", track.thread);
    name(place, "thread", for_phases ? "phases of " + thread : thread,
         2 * track.thread + (for_phases ? 0 : 1));
    mark_untraced(place);
    return place;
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

  /// Its ends lie in the middle of a cycle, so that each is within one slice.
  void write_flow(const TimelineEvent& flow) {
    const std::string common =
        fmt::format(R"("cat":"wavelets","name":{},"id":{})", colors_[flow.what], ++flows_);
    add(place_of(flow.sender), R"("ph":"s",{},"ts":{}.5,"args":{{"wavelets":{}}})", common,
        flow.sent, flow.wavelets);
    add(place_of(flow.track), R"("ph":"f","bp":"e",{},"ts":{}.5)", common, flow.start);
  }

  void write(const TimelineEvent& event) {
    switch (event.kind) {
      case TimelineEvent::Kind::interval: return write_interval(event);
      case TimelineEvent::Kind::flow: return write_flow(event);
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

  std::map<Coord, int> processes_;
  std::map<std::pair<Track, bool>, Place> tracks_;
  int next_number_ = 3;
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
