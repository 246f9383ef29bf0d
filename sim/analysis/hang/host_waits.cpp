#include "analysis/hang/host_waits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "analysis/tasks/holdup.hpp"
#include "analysis/wording.hpp"

namespace weft::analysis {
namespace {

/// The PEs on which one launched function has not given the host its turn back.
struct OpenLaunch {
  const Export* function = nullptr;
  std::vector<Coord> pes;
};

std::vector<OpenLaunch> open_launches(const Image& image, const engine::Outcome& outcome) {
  constexpr int head_words = mailbox::function + 1;
  std::vector<engine::Slice> heads;
  for_each_coord(image.kind_of, [&](Coord pe) {
    const Kernel* kernel = image.kernel_at(pe);
    if (kernel != nullptr && kernel->host.task >= 0)
      heads.push_back({pe, kernel->host.mailbox, head_words});
  });
  const std::vector<Word> words = outcome.memories->read(heads);
  std::vector<OpenLaunch> launches;
  for (std::size_t index = 0; index < heads.size(); ++index) {
    const Word* head = &words[index * head_words];
    if (head[mailbox::busy] == 0) continue;
    for (const Export& function : image.kernel_at(heads[index].pe)->host.exports) {
      if (function.kind != Export::Kind::function || function.number != head[mailbox::function])
        continue;
      auto like = std::ranges::find(launches, function.name,
                                    [](const OpenLaunch& it) { return it.function->name; });
      if (like == launches.end()) like = launches.insert(like, {&function});
      like->pes.push_back(heads[index].pe);
    }
  }
  return launches;
}

class StuckHostReport {
 public:
  StuckHostReport(const Image& image, const Setup& setup, const engine::Outcome& outcome)
      : image_(image),
        setup_(setup),
        outcome_(outcome),
        host_(outcome.host.value()),
        stuck_(host_.stuck.value()),
        call_(setup.host->calls[stuck_.call]) {}

  Diagnostic write() && {
    const HostCall& wait = setup_.host->calls[host_.calls];
    report_ =
        error(Code{"deadlock"}, {}, "nothing can move after cycle {}, and the host waits in {}",
              outcome_.cycles, wait.label);
    if (wait.awaited != stuck_.call) add("that waits for the earlier " + call_.label);
    if (!stuck_.short_of_words.empty()) add_short_stream();
    add_untaken();
    add_feeds();
    if (rest_.span && rest_.has_cause) report_.span = rest_.span;
    std::ranges::move(rest_.notes, std::back_inserter(report_.notes));
    return std::move(report_);
  }

 private:
  void add(std::string line) { report_.notes.push_back({std::move(line)}); }

  void add_short_stream() {
    const std::vector<Coord>& pes = stuck_.short_of_words;
    add(fmt::format("{}the host wants {} on {} from PE {}, which has sent {}",
                    rest_.has_cause ? "" : "cause: ", counted(call_.count, "word"),
                    name_color(image_, call_.color), to_string(pes.front()),
                    grouped(stuck_.words_sent)));
    if (pes.size() > 1) add("  it also lacks words from " + name_pes({pes.begin() + 1, pes.end()}));
  }

  /// Where threads wait for one another, a function that has not ended is only a consequence.
  void add_untaken() {
    std::vector<Coord> in_tasks = stuck_.untaken;
    for (const auto& [function, busy] : open_launches(image_, outcome_)) {
      std::vector<Coord> pes;
      std::ranges::set_intersection(busy, in_tasks, std::back_inserter(pes));
      if (pes.empty()) continue;
      std::erase_if(in_tasks, [&](Coord pe) { return std::ranges::binary_search(pes, pe); });
      if (!report_.span) report_.span = function->span;
      const std::string launched =
          fmt::format("`{}` ({})", function->name, file_and_line(function->span));
      if (rest_.has_cause) {
        add(fmt::format("{} has not called `unblock_cmd_stream` on {}", launched, name_pes(pes)));
        continue;
      }
      add(
          fmt::format("cause: {} has returned on {}, and neither it nor any task has called "
                      "`unblock_cmd_stream`",
                      launched, name_pes(pes)));
      if (!std::exchange(is_cause_told_, true))
        add("  after a launch, a PE takes no copy and no other launch until it has made that call");
    }
    if (!in_tasks.empty())
      add(fmt::format("a task on {} does not end, so no call can be taken there",
                      name_pes(in_tasks)));
  }

  /// A PE that counts its wavelets in a task just rests when it gets too few.
  void add_feeds() {
    std::map<std::tuple<Color, std::int64_t, std::int64_t>, std::vector<Coord>> like;
    for (const auto& [pe, color, words, unsent] : host_.fed)
      like[{color, words, unsent}].push_back(pe);
    constexpr int most_lines = 4;
    for (int lines = 0; const auto& [stream, pes] : like) {
      if (++lines > most_lines) break;
      const auto [color, words, unsent] = stream;
      add(fmt::format("the host has streamed {} on {} to {}{}", counted(words, "word"),
                      name_color(image_, color), name_pes(pes),
                      unsent > 0 ? fmt::format("; {} could not enter", grouped(unsent)) : ""));
    }
  }

  const Image& image_;
  const Setup& setup_;
  const engine::Outcome& outcome_;
  const engine::HostEnd& host_;
  const engine::StuckCall& stuck_;
  const HostCall& call_;
  Rest rest_ = explain_rest(image_, setup_, outcome_, awaited_by_host(setup_, outcome_));
  bool is_cause_told_ = false;
  Diagnostic report_;
};

}  // namespace

Awaited awaited_by_host(const Setup& setup, const engine::Outcome& outcome) {
  if (!outcome.host || !outcome.host->stuck) return {};
  const engine::StuckCall& stuck = *outcome.host->stuck;
  return {stuck.untaken, stuck.short_of_words, setup.host->calls[stuck.call].color};
}

Diagnostic explain_stuck_host(const Image& image, const Setup& setup,
                              const engine::Outcome& outcome) {
  return StuckHostReport(image, setup, outcome).write();
}

std::vector<Diagnostic> explain_unfinished(const Image& image, const Setup& setup,
                                           const engine::Outcome& outcome) {
  // A wait tells nothing in a program that was stopped while it moved.
  const bool at_rest = outcome.host.value().at_rest;
  std::vector<Diagnostic> warnings;
  const auto warn = [&](Diagnostic said, const std::vector<Coord>& pes) {
    Rest rest = at_rest ? explain_rest(image, setup, outcome, {.commands = pes}) : Rest{};
    if (rest.has_cause) said.notes = std::move(rest.notes);
    if (!said.span) said.span = rest.span;
    warnings.push_back(std::move(said));
  };
  std::set<Coord> told;
  for (const auto& [function, pes] : open_launches(image, outcome)) {
    warn(warning(Code{"launch-unfinished"}, function->span,
                 "`{}` had not called `unblock_cmd_stream` on {} when the run stopped",
                 function->name, name_pes(pes)),
         pes);
    told.insert(pes.begin(), pes.end());
  }
  std::vector<Coord> stuck;
  for_each_coord(image.kind_of, [&](Coord pe) {
    const Kernel* kernel = image.kernel_at(pe);
    if (at_rest && kernel != nullptr && is_in_task(*kernel, outcome.snapshot.at(pe)) &&
        !told.contains(pe))
      stuck.push_back(pe);
  });
  if (!stuck.empty()) {
    warn(warning(Code{"task-unfinished"}, {},
                 "a task on {} was waiting when the run stopped, and would never have ended",
                 name_pes(stuck)),
         stuck);
  }
  return warnings;
}

}  // namespace weft::analysis
