// A run with every observer, and what must hold of any such run.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <utility>
#include <vector>

#include "analysis/critical_path/path_finder.hpp"
#include "analysis/profile/profile.hpp"
#include "analysis/timeline/timeline.hpp"
#include "engine/engine.hpp"

namespace weft::analysis {

using Event = TimelineEvent;

struct Observed {
  engine::Outcome outcome;
  Profile profile;
  CriticalPath path;
  Timeline timeline;
};

struct Request {
  weft::Setup setup;
  engine::Options options;
  TraceFilter filter;
  std::size_t most_segments = max_path_segments;
};

inline Observed observe(const Image& image, Request request = {}) {
  Profiler profiler(image);
  PathFinder finder(image, request.most_segments);
  Tracer tracer(image, request.filter);
  request.setup.observers = {&profiler, &finder, &tracer};
  return {engine::run(image, request.setup, request.options), profiler.take(), finder.take(),
          tracer.take()};
}

/// The cycles of each kind of step, within repeats too.
inline std::map<StepKind, Cycle> by_kind(const std::vector<PathStep>& steps) {
  std::map<StepKind, Cycle> sums;
  for (const PathStep& step : steps) {
    if (step.body.empty()) sums[step.key.kind] += step.cycles;
    for (const auto& [kind, cycles] : by_kind(step.body)) sums[kind] += cycles;
  }
  return sums;
}

inline std::vector<std::pair<StepKind, Cycle>> outline(const std::vector<PathStep>& steps) {
  std::vector<std::pair<StepKind, Cycle>> kinds;
  kinds.reserve(steps.size());
  for (const PathStep& step : steps) kinds.emplace_back(step.key.kind, step.cycles);
  return kinds;
}

inline void check_profile(const Observed& run) {
  Cycle running = 0;
  for_each_coord(run.profile.tiles, [&](Coord pe) {
    const Split& cycles = run.profile.tiles[pe].cycles;
    EXPECT_EQ((Usage{cycles[Activity::running], cycles.waiting(), cycles[Activity::rest]}),
              run.outcome.usage[pe]);
    EXPECT_EQ(cycles.total(), run.outcome.cycles);
    EXPECT_THAT(cycles.parts, testing::Each(testing::Ge(0)));
    running += cycles[Activity::running];
  });
  for (const LineProfile& line : run.profile.lines) running -= line.cycles[Activity::running];
  EXPECT_EQ(running, 0);
  for (const QueueLoad& queue : run.profile.queues) EXPECT_LE(queue.peak, queue.site.capacity);
}

/// The main thread's intervals leave no gap, and a thread waits for the pipeline only while it is
/// held.
inline void check_intervals(const Timeline& timeline) {
  std::map<Coord, Cycle> main_until;
  std::map<Coord, std::vector<bool>> held;
  for (const Event& event : timeline.events) {
    if (event.kind != Event::Kind::interval) continue;
    if (event.track.thread == 0) {
      ASSERT_EQ(std::exchange(main_until[event.track.pe], event.end), event.start);
    }
    std::vector<bool>& cycles = held.try_emplace(event.track.pe, timeline.cycles).first->second;
    if (event.activity != Activity::running) continue;
    std::fill(cycles.begin() + event.start, cycles.begin() + event.end, true);
  }
  for (const Event& event : timeline.events) {
    if (event.kind != Event::Kind::interval || event.activity != Activity::pipeline) continue;
    const auto cycles = held[event.track.pe].begin();
    ASSERT_EQ(std::count(cycles + event.start, cycles + event.end, false), 0);
  }
}

inline std::vector<Event> flows_of(const Timeline& timeline) {
  std::vector<Event> flows = timeline.events;
  std::erase_if(flows, [](const Event& event) { return event.kind != Event::Kind::flow; });
  return flows;
}

}  // namespace weft::analysis
