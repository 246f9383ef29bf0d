#include "analysis/timeline/timeline.hpp"

#include <algorithm>

#include "analysis/wording.hpp"
#include "base/text/excerpt.hpp"
#include "fabric/observe/inspect.hpp"

namespace weft::analysis {
namespace {

using Kind = TimelineEvent::Kind;

Rect whole_fabric(const Image& image) { return {0, 0, image.kind_of.width, image.kind_of.height}; }

Rect traced_pes(const Image& image, const TraceFilter& filter) {
  const Rect fabric = whole_fabric(image);
  Rect pes = filter.pes.value_or(fabric);
  if (!fabric.contains({pes.x, pes.y})) {
    fail(Code{"trace-filter"}, {}, "the PEs to trace, {}, lie outside the fabric, which is {}",
         to_string(pes), to_string(fabric));
  }
  pes.width = std::min(pes.width, fabric.width - pes.x);
  pes.height = std::min(pes.height, fabric.height - pes.y);
  return pes;
}

Color find_color(const Image& image, const std::string& name) {
  const std::vector<Color> colors = colors_called(image, name);
  if (colors.empty()) {
    fail(Code{"trace-filter"}, {}, "the layout has no color {} to trace{}", backquoted(name),
         did_you_mean(name, image.color_names));
  }
  return colors.front();
}

}  // namespace

Tracer::Tracer(const Image& image, TraceFilter filter)
    : image_(image), lines_(image), filter_(std::move(filter)) {
  filter_.pes = traced_pes(image, filter_);
  follows_.fill(filter_.colors.empty());
  for (const std::string& name : filter_.colors)
    follows_.at(number(find_color(image, name))) = true;
}

void Tracer::begin(std::span<const BufferSite> buffers) {
  buffers_ = buffers;
  slots_ = ShadowSlots<Traveller>(buffers);
  cables_ = {};
  latest_.clear();
  timeline_ = {.filter = filter_,
               .fabric = whole_fabric(image_),
               .lines = lines_.all(),
               .color_names = color_labels(image_)};
  for (const PhaseTimes& phase : fabric::empty_phases(image_)) {
    timeline_.phases.push_back(phase.name);
  }
}

void Tracer::record(TimelineEvent event) {
  const TraceFilter& filter = timeline_.filter;
  event.start = std::max(event.start, filter.first);
  if (event.start >= std::min(event.end, filter.end)) return;
  timeline_.events.push_back(event);
  if (std::ssize(timeline_.events) / 2 > filter.most_events) trim();
}

/// Brings the end forward until few enough events start before it. So what is kept is complete,
/// and does not depend on the order in which it came.
void Tracer::trim() {
  std::vector<TimelineEvent>& events = timeline_.events;
  TraceFilter& filter = timeline_.filter;
  if (std::ssize(events) <= filter.most_events) return;
  const auto one_too_many = events.begin() + filter.most_events;
  std::ranges::nth_element(events, one_too_many, {}, &TimelineEvent::start);
  filter.end = one_too_many->start;
  timeline_.capped = true;
  std::erase_if(events, [&](const TimelineEvent& event) { return event.start >= filter.end; });
}

void Tracer::on_interval(const Interval& interval) {
  if (!filter_.pes->contains(interval.pe)) return;
  const Kernel& kernel = *image_.kernel_at(interval.pe);
  if (kernel.is_handler(interval.thread)) timeline_.handlers.insert({interval.pe, interval.thread});
  if (kernel.is_microthread(interval.thread))
    timeline_.microthreads[{interval.pe, interval.thread}] =
        interval.thread - kernel.first_microthread;
  const TimelineEvent next{interval.start,    {interval.pe, interval.thread},      Kind::interval,
                           interval.activity, lines_.at(interval.pe, interval.pc), interval.end};
  TimelineEvent& latest = latest_[next.track];
  if (latest.track == next.track && latest.end == next.start && latest.activity == next.activity &&
      latest.what == next.what) {
    latest.end = next.end;
  } else {
    record(std::exchange(latest, next));
  }
}

void Tracer::on_phase(const PhasePass& pass) {
  if (!filter_.pes->contains(pass.pe)) return;
  record({.start = pass.start,
          .track = {pass.pe, pass.thread},
          .kind = Kind::phase,
          .what = phase_numbers_.at(image_.kernel_at(pass.pe)->phases[pass.phase]),
          .end = pass.end});
}

/// Wavelets that are sent in one turn and received in one turn make one flow.
void Tracer::receive(const Turn& turn, const Turn::Transfer& transfer) {
  for (int left = transfer.wavelets; left > 0;) {
    const Traveller first = slots_.head(transfer.buffer);
    const auto& [origin, color] = first;
    int wavelets = 0;
    for (; left > 0 && slots_.head(transfer.buffer) == first; --left, ++wavelets) {
      slots_.pop(transfer.buffer);
    }
    const bool traced = origin.track.thread >= 0 && origin.start >= filter_.first &&
                        filter_.pes->contains(origin.track.pe) && filter_.pes->contains(turn.pe);
    if (!traced || !(follows_[number(color)] || follows_[number(origin.color)])) continue;
    record(
        {turn.start,
         {turn.pe, turn.thread},
         buffers_[transfer.buffer].kind == BufferState::Kind::notices ? Kind::teardown : Kind::flow,
         Activity::running,
         number(color),
         turn.end,
         origin,
         wavelets});
  }
}

void Tracer::on_turn(const Turn& turn) {
  for (const Turn::Transfer& transfer : turn.received) receive(turn, transfer);
  const BufferId buffer = turn.sent.buffer;
  for (int i = 0; i < turn.sent.wavelets; ++i) {
    const Color color = buffers_[buffer].color;
    slots_.push(buffer,
                {{{turn.pe, turn.thread}, turn.start, turn.end, color, turn.sent.wavelets}, color});
  }
}

void Tracer::on_copy(const Copy& copy) {
  const Sending origin = slots_.head(copy.from).origin;
  if (copy.to != no_buffer) slots_.push(copy.to, {origin, copy.color});
  if (copy.cable >= 0) cables_.push(copy.cable, origin);
}

void Tracer::on_release(const Release& release) { slots_.pop(release.buffer); }

void Tracer::on_feed(const Feed& feed) {
  slots_.push(feed.buffer,
              {feed.cable >= 0 ? cables_.pop(feed.cable) : Sending{}, buffers_[feed.buffer].color});
}

void Tracer::end(Cycle cycles) {
  TraceFilter& filter = timeline_.filter;
  for (const auto& [track, interval] : latest_) record(interval);
  std::erase_if(timeline_.events,
                [&](const TimelineEvent& event) { return event.start >= cycles; });
  trim();
  timeline_.cycles = cycles;
  timeline_.capped = timeline_.capped && filter.end < cycles;
  filter.end = std::min(filter.end, cycles);
  filter.first = std::min(filter.first, filter.end);
  for (TimelineEvent& event : timeline_.events) event.end = std::min(event.end, filter.end);
  std::ranges::sort(timeline_.events);
}

}  // namespace weft::analysis
