#include "analysis/hang/hang.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "analysis/hang/dead_end_words.hpp"
#include "analysis/hang/mismatches.hpp"
#include "analysis/hang/waits.hpp"
#include "analysis/library_tasks.hpp"
#include "analysis/tasks/task_words.hpp"
#include "analysis/wording.hpp"
#include "fabric/host_streams.hpp"
#include "image/route_graph.hpp"

namespace weft::analysis {
namespace {

constexpr std::size_t most_causes = 3;
constexpr std::size_t most_lines_before_a_cause = 10;
constexpr std::size_t most_circle_steps = 4;
constexpr std::size_t most_other_lines = 5;

/// Causes that differ only in where they are.
struct CauseGroup {
  const Cause* example = nullptr;
  std::vector<Coord> pes;      ///< Where each ends, or is first entered.
  std::vector<Coord> nearest;  ///< The first PE that each holds.
  std::vector<Coord> held;
  std::vector<Coord> at_fault;  ///< Where each ends, or all that lie on it.
  bool is_awaited = false;
};

bool may_come_of_a_wrong_role(DeadEnd::Kind kind) {
  using enum DeadEnd::Kind;
  return kind == no_route || kind == switched || kind == outside || kind == no_socket ||
         kind == fifo;
}

std::vector<Waiter> waiters_of(const Awaited& awaited) {
  std::vector<Waiter> waiters;
  for (const Coord pe : awaited.commands) waiters.push_back({Waiter::Kind::host, pe});
  for (const Coord pe : awaited.streams)
    waiters.push_back({Waiter::Kind::supply, pe, fabric::HostStreams::out_port, awaited.color});
  return waiters;
}

class HangReport {
 public:
  HangReport(const Image& image, const Setup& setup, const engine::Outcome& outcome,
             const Awaited& awaited)
      : image_(image),
        snapshot_(outcome.snapshot),
        fabric_(image, setup, snapshot_),
        libraries_(fabric_, outcome.memories),
        waits_(fabric_),
        causes_(waits_.find_causes(waiters_of(awaited))),
        has_host_(!awaited.commands.empty() || !awaited.streams.empty()),
        host_drains_(!awaited.streams.empty()) {}

  Rest write() {
    std::vector<CauseGroup> groups = group(causes_);
    std::erase_if(groups, [&](const CauseGroup& like) { return is_bare_launch(*like.example); });
    if (groups.empty()) return {};
    std::size_t told = 0;
    while (told < std::min(groups.size(), most_causes) &&
           lines_.size() <= most_lines_before_a_cause) {
      const CauseGroup& like = groups[told++];
      // A receive that stays posted need not be what the host waits for.
      label_ = like.is_awaited || !has_host_ ? "cause: " : "also waiting: ";
      if (const std::optional<int> task = library_task_in(*like.example)) {
        add_library(*task);
      } else {
        like.example->dead_end ? add_dead_end(like) : add_circle(like);
      }
    }
    if (groups.size() > told) add("and " + counted(std::ssize(groups) - told, "more cause"));
    add_id_hint(*groups.front().example);

    const std::vector<Note> others = standing(image_, snapshot_, most_other_lines);
    if ((others.size() > 2 || groups.front().held.size() > 2) &&
        !library_task_in(*groups.front().example)) {
      add("in all:");
      for (const Note& line : others) add("  " + line.message);
    }
    return {span_, std::move(lines_), groups.front().is_awaited};
  }

  std::vector<Rect> places() {
    std::vector<Rect> rects;
    for (const CauseGroup& like : group(causes_)) {
      if (like.is_awaited || !has_host_)
        std::ranges::copy(to_rectangles(like.at_fault), std::back_inserter(rects));
    }
    return rects;
  }

 private:
  void add(std::string line) { lines_.push_back({std::move(line)}); }

  /// No task has a part in freeing the host, so there is nothing to tell but that it was not done.
  bool is_bare_launch(const Cause& cause) const {
    return cause.dead_end && cause.dead_end->kind == DeadEnd::Kind::host &&
           fabric_.holdup(cause.dead_end->pe, cause.dead_end->deed()).steps.empty();
  }

  bool is_thread(const Waiter& waiter, Activity activity) const {
    return waiter.kind == Waiter::Kind::thread && waits_.thread_of(waiter).activity == activity;
  }

  /// With the data tasks.
  std::vector<Waiter> threads_of(const Cause& cause) const {
    std::vector<Waiter> threads;
    std::ranges::copy_if(cause.chain, std::back_inserter(threads), [&](const Waiter& waiter) {
      return !waiter.is_in_router() && !is_thread(waiter, Activity::join);
    });
    return threads;
  }

  /// The library's task that is stuck, if the cause lies wholly within its work.
  std::optional<int> library_task_in(const Cause& cause) const {
    if (!image_.by_compass) return std::nullopt;
    std::optional<int> task;
    for (const Waiter& waiter : threads_of(cause)) {
      if (waiter.kind != Waiter::Kind::thread) continue;
      task = libraries_.task_with_operation(waiter.pe, waits_.thread_of(waiter).pc);
      if (!task) break;
    }
    const std::optional<DeadEnd>& end = cause.dead_end;
    if (task || !end) return task;
    for (const Holdup::Step& step : fabric_.holdup(end->pe, end->deed()).steps) {
      if (libraries_.unfinished(end->pe, step.routine->task)) return step.routine->task;
    }
    return std::nullopt;
  }

  /// The same for causes that one explanation serves.
  std::string signature(const Cause& cause) {
    if (const std::optional<int> task = library_task_in(cause))
      return fmt::format("library {}", *task);
    if (cause.dead_end) {
      if (is_filters_doing(cause)) return what_the_filter_did(cause.chain.front());
      const Coord pe = cause.dead_end->pe;
      DeadEnd anywhere = *cause.dead_end;
      anywhere.pe = {};
      const auto [entry, is_new] =
          signatures_.try_emplace({image_.kind_of[pe], snapshot_.state_of[pe], anywhere});
      if (is_new) entry->second = what_went_wrong(fabric_, *cause.dead_end);
      return entry->second;
    }
    std::set<std::pair<int, int>> places;
    for (const Waiter& waiter : threads_of(cause)) {
      const bool is_task = waiter.kind == Waiter::Kind::task;
      places.emplace(image_.kind_at(waiter.pe).kernel,
                     is_task ? -1 - waiter.thread : waits_.thread_of(waiter).pc);
    }
    std::string text;
    for (const auto& [kernel, pc] : places) text += fmt::format("{}:{} ", kernel, pc);
    return text;
  }

  Coord place_of(const Cause& cause) const {
    return cause.dead_end && !is_filters_doing(cause) ? cause.dead_end->pe : cause.chain.front().pe;
  }

  /// The routers that a circle of threads passes through are not to blame for it.
  std::vector<Coord> pes_at_fault(const Cause& cause) const {
    if (cause.dead_end) return {place_of(cause)};
    const std::vector<Waiter> threads = threads_of(cause);
    std::vector<Coord> pes;
    for (const Waiter& waiter : threads.empty() ? cause.chain : threads) pes.push_back(waiter.pe);
    return pes;
  }

  /// What the host waits for comes before all else. Then dead ends come first, since a circle may
  /// be only their consequence, and a packet that was not sent may be the consequence of either.
  /// Among equals, the widest.
  std::vector<CauseGroup> group(const std::vector<Cause>& causes) {
    std::vector<CauseGroup> groups;
    std::map<std::string, std::size_t> numbers;
    for (const Cause& cause : causes) {
      const auto [entry, is_new] = numbers.try_emplace(signature(cause), groups.size());
      CauseGroup& like = is_new ? groups.emplace_back(CauseGroup{&cause}) : groups[entry->second];
      if (cause.is_awaited && !std::exchange(like.is_awaited, true)) like.example = &cause;
      like.pes.push_back(place_of(cause));
      like.nearest.push_back(cause.chain.front().pe);
      like.held.insert(like.held.end(), cause.held.begin(), cause.held.end());
      std::ranges::copy(pes_at_fault(cause), std::back_inserter(like.at_fault));
    }
    std::ranges::stable_sort(groups, {}, [](const CauseGroup& like) {
      const std::optional<DeadEnd>& end = like.example->dead_end;
      return std::tuple(!like.is_awaited, end && end->kind == DeadEnd::Kind::no_packet, !end,
                        -std::ssize(like.held));
    });
    return groups;
  }

  /// The filter that a thread's wavelet would have to pass, if it waits for one.
  std::optional<LiveFilter> filter_before(const Waiter& waiter) const {
    if (!is_thread(waiter, Activity::wavelet)) return std::nullopt;
    return fabric_.filter(waiter.pe, waits_.color_awaited(waiter));
  }

  /// The sender has sent all that it will, and the last of that went no further than a filter.
  bool is_filters_doing(const Cause& cause) const {
    const DeadEnd& end = cause.dead_end.value();
    const std::optional<LiveFilter> filter = filter_before(cause.chain.front());
    return filter && filter->dropped_last() && end.supply &&
           (end.kind == DeadEnd::Kind::gone_past || end.kind == DeadEnd::Kind::outside);
  }

  std::string what_the_filter_did(const Waiter& receiver) const {
    return "has a filter that dropped the last wavelet on " +
           name_color(image_, waits_.color_awaited(receiver));
  }

  void add_data_task(const Waiter& waiter) {
    const Kernel& kernel = *image_.kernel_at(waiter.pe);
    const Span& span = kernel.tasks[waiter.thread].span;
    if (!span_) span_ = span;
    add(fmt::format("  PE {} waits for a wavelet on {} to start {}, at {}", to_string(waiter.pe),
                    name_socket(kernel, number(waiter.color), false),
                    name_routine(kernel, {waiter.thread}), file_and_line(span)));
  }

  /// Of the operation that has been cut short in a cause, or that has left its sender waiting.
  std::optional<std::string> lengths_in(const Cause& cause) const {
    if (!image_.by_compass) return std::nullopt;
    for (const Waiter& waiter : cause.chain) {
      if (waiter.kind != Waiter::Kind::thread) continue;
      if (auto found = shortfall(fabric_, waiter.pe, waits_.thread_of(waiter))) return found;
    }
    const std::optional<DeadEnd>& end = cause.dead_end;
    if (!end || end->kind != DeadEnd::Kind::gone_past || end->supply) return std::nullopt;
    return surplus(fabric_, end->pe, end->color);
  }

  /// Whether the other end has done all that it was to do, so that only the lengths are to blame.
  bool is_played_out(const DeadEnd& end) const {
    if (end.kind != DeadEnd::Kind::gone_past && end.kind != DeadEnd::Kind::fifo) return false;
    const std::vector<Holdup::Step>& steps = fabric_.holdup(end.pe, end.deed()).steps;
    return !steps.empty() && std::ranges::all_of(steps, [&](const Holdup::Step& step) {
      return status_of(*image_.kernel_at(end.pe), snapshot_.at(end.pe), *step.routine) ==
             TaskStatus::ended;
    });
  }

  /// Without a thread to point at, the report points at the code that the host waits for.
  void point_at(const DeadEnd& end) {
    if (span_) return;
    const Kernel* kernel = image_.kernel_at(end.pe);
    const std::vector<Holdup::Step>& steps = fabric_.holdup(end.pe, end.deed()).steps;
    if (!steps.empty() && steps.front().pc >= 0) span_ = kernel->code[steps.front().pc].span;
  }

  void add_thread(const Waiter& waiter) {
    if (waiter.kind == Waiter::Kind::task) add_data_task(waiter);
    if (waiter.kind != Waiter::Kind::thread) return;
    const ThreadState& thread = waits_.thread_of(waiter);
    const Kernel& kernel = *image_.kernel_at(waiter.pe);
    if (!span_) span_ = kernel.code[thread.pc].span;
    add(fmt::format(
        "  PE {} {}{}{}", to_string(waiter.pe),
        name_activity(image_, image_.kind_at(waiter.pe), snapshot_.at(waiter.pe), thread),
        name_progress(thread), name_sequel(kernel, thread)));
    if (const auto filter = filter_before(waiter); filter && filter->state.dropped > 0) {
      add(fmt::format("    its filter, declared at {}, kept {} and dropped {}",
                      file_and_line(filter->counter.span), counted(filter->state.kept, "wavelet"),
                      grouped(filter->state.dropped)));
    }
  }

  /// The queues that are full between a sender, at `chain[from]`, and whoever should drain them.
  void add_full_queues(const std::vector<Waiter>& chain, std::size_t from) {
    if (!is_thread(chain[from], Activity::room)) return;
    std::size_t last = from + 1;
    const auto at = [&](std::size_t i) { return chain[i % chain.size()]; };
    while (at(last + 1).kind == Waiter::Kind::drain) ++last;
    const auto* output = fabric_.waiting(at(from).pe, Port::core, waits_.color_awaited(at(from)));
    std::string text = fmt::format("    full: its output queue ({} slots)", output->capacity);
    if (last > from + 1) text += ", " + counted(static_cast<int>(last - from - 1), "router buffer");
    const Waiter end = at(last);
    std::vector<Color> leaving;
    for (const RuleRef& rule : rules_accepting(fabric_.kind_at(end.pe), end.port, end.color))
      leaving.push_back(rule.route->color);
    if (fabric_.forwards_packets(end.pe, end.color)) leaving.push_back(end.color);
    for (const Color color : leaving) {
      const BufferState* input = fabric_.input_queue(end.pe, color);
      if (!is_full(input) || input->depth == 0) continue;
      text +=
          fmt::format(", the input queue of PE {} ({} slots)", to_string(end.pe), input->capacity);
      break;
    }
    add(text);
  }

  void add_dead_end(const CauseGroup& like) {
    const Cause& cause = *like.example;
    const DeadEnd& end = *cause.dead_end;
    const std::string story =
        fmt::format("PE {} {}", to_string(end.pe), what_went_wrong(fabric_, end));
    const bool by_filter = is_filters_doing(cause);
    const std::optional<std::string> lengths = by_filter ? std::nullopt : lengths_in(cause);
    if (lengths && is_played_out(end)) {
      add(label_ + "the lengths differ: " + *lengths);
    } else {
      add(label_ + (by_filter ? fmt::format("PE {} {}", to_string(place_of(cause)),
                                            what_the_filter_did(cause.chain.front()))
                              : story));
      for (const std::string& line : particulars(fabric_, end, waits_.mender(end)))
        add("  " + line);
      if (lengths) add("  the lengths may differ: " + *lengths);
    }
    add_thread(cause.chain.front());
    point_at(end);
    add_full_queues(cause.chain, 0);
    if (by_filter) add("  " + story);
    std::vector<Coord> others = like.pes;
    std::erase(others, place_of(cause));
    if (!others.empty()) add("  the same goes for " + name_pes(others));
    add_held(like, {});
    if (like.is_awaited && host_drains_) add_launch_hint(end);
  }

  void add_launch_hint(const DeadEnd& end) {
    const std::vector<Holdup::Step>& steps = fabric_.holdup(end.pe, end.deed()).steps;
    const Export* launch = steps.empty() ? nullptr : steps.back().routine->launch;
    if (launch == nullptr || launch->number == snapshot_.at(end.pe).latest_launch) return;
    add(fmt::format("  hint: launch `{}` first, or give the copy `nonblock=True`", launch->name));
  }

  /// Of all the causes within one task of a library. One with an operation under way tells most.
  void add_library(int task) {
    const Cause& cause = *std::ranges::max_element(causes_, {}, [&](const Cause& it) {
      return std::pair(library_task_in(it) == task, it.chain.front().kind == Waiter::Kind::thread);
    });
    const bool by_thread = cause.chain.front().kind == Waiter::Kind::thread;
    const Coord pe = by_thread ? cause.chain.front().pe : place_of(cause);
    const Span call = libraries_.call_of(pe, task);
    if (!span_) span_ = call;
    add(fmt::format("{}PE {} waits within {}, for other PEs that do not do their part", label_,
                    to_string(pe), call ? name_call(call) : "a library"));
    if (const auto why = cause.dead_end ? libraries_.why_no_call(*cause.dead_end) : std::nullopt)
      add("  " + *why);
    for (const std::string& line : libraries_.standing(pe, task)) add("  " + line);
    add("  hint: the PEs that take part must make the same calls, in the same order, with the "
        "same root and count");
  }

  /// An operation waits on a FIFO that only its own end would get going.
  void add_fifo_circle(const Waiter& waiter) {
    const ThreadState& thread = waits_.thread_of(waiter);
    const Kernel& kernel = *image_.kernel_at(waiter.pe);
    add(fmt::format("{}the FIFO `{}` of PE {} is {}, and nothing can {} it until the {} has ended",
                    label_, kernel.fifos[thread.channel].name, to_string(waiter.pe),
                    thread.sends ? "full" : "empty", thread.sends ? "pop from" : "push to",
                    thread.sends ? "push" : "pop"));
    const Deed other{thread.sends ? Deed::Kind::pop : Deed::Kind::push, thread.channel};
    for (const std::string& line :
         holdup_lines(kernel, fabric_.deeds_of(kernel), snapshot_.at(waiter.pe),
                      fabric_.holdup(waiter.pe, other)))
      add("  " + line);
  }

  void add_circle(const CauseGroup& like) {
    const std::vector<Waiter>& chain = like.example->chain;
    const std::vector<Waiter> threads = threads_of(*like.example);
    if (threads.empty()) {
      add(label_ + fmt::format("the routes of {} run in a circle through PE {}",
                               name_color(image_, chain.front().color),
                               to_string(chain.front().pe)));
      add_held(like, {});
      return;
    }
    const bool all_send = std::ranges::all_of(
        threads, [&](const Waiter& waiter) { return is_thread(waiter, Activity::room); });
    if (threads.size() > 1) {
      add(fmt::format("{}a circle of {} waits, each for the next{}", label_, threads.size(),
                      all_send ? ", through full queues: each sends before it receives" : ""));
      if (const auto lengths = lengths_in(*like.example))
        add("  the lengths may differ: " + *lengths);
    } else if (image_.by_compass && is_thread(threads.front(), Activity::fifo)) {
      add_fifo_circle(threads.front());
    } else {
      add(label_ + "a circle of one wait: a thread waits for what only it could do later");
    }
    for (std::size_t i = 0; i < std::min(threads.size(), most_circle_steps); ++i) {
      add_thread(threads[i]);
      add_full_queues(chain, std::ranges::find(chain, threads[i]) - chain.begin());
    }
    if (threads.size() > most_circle_steps) {
      add(fmt::format("  and so on for {} more, back to PE {}", threads.size() - most_circle_steps,
                      to_string(threads.front().pe)));
    }
    if (like.pes.size() > 1) add("  and " + counted(std::ssize(like.pes) - 1, "more such circle"));
    add_held(like, threads);
  }

  void add_held(const CauseGroup& like, const std::vector<Waiter>& named) {
    std::set<Coord> held(like.held.begin(), like.held.end());
    for (const Waiter& waiter : named) held.erase(waiter.pe);
    for (const Coord pe : like.nearest) held.erase(pe);
    if (held.empty()) return;
    add(fmt::format("  {} wait{} in turn", name_pes({held.begin(), held.end()}),
                    held.size() == 1 ? "s" : ""));
  }

  /// A PE that uses a route which is not there may have taken a wrong role from its coordinates.
  void add_id_hint(const Cause& cause) {
    if (!cause.dead_end || image_.by_compass) return;
    const Coord pe = cause.chain.front().pe;
    const Kernel& kernel = *image_.kernel_at(pe);
    const bool reads_id = std::ranges::any_of(kernel.code, [&](const Instruction& instruction) {
      if (instruction.op != Op::read_register) return false;
      const int address = kernel.accesses[instruction.a.value].base.value;
      return address == image_.machine.registers.row_id ||
             address == image_.machine.registers.column_id;
    });
    if (!reads_id || !may_come_of_a_wrong_role(cause.dead_end->kind)) return;
    std::vector<Coord> like;
    for_each_coord(image_.kind_of, [&](Coord other) {
      if (image_.kernel_at(other) == &kernel) like.push_back(other);
    });
    add(fmt::format(
        "hint: `{}` reads the id registers, which count from the layout's origin; it lies on {}",
        kernel.name, name_pes(like)));
  }

  const Image& image_;
  const Snapshot& snapshot_;
  LiveFabric fabric_;
  LibraryTasks libraries_;
  Waits waits_;
  std::vector<Cause> causes_;
  bool has_host_;
  bool host_drains_;   ///< It waits for words of a stream.
  std::string label_;  ///< Of the cause that is being told.
  std::map<std::tuple<std::uint32_t, std::uint32_t, DeadEnd>, std::string> signatures_;
  std::vector<Note> lines_;
  Span span_;  ///< Of the first thread named.
};

}  // namespace

Diagnostic explain_hang(const Image& image, const Setup& setup, const engine::Outcome& outcome) {
  Rest rest = explain_rest(image, setup, outcome, {});
  Diagnostic report =
      error(Code{"deadlock"}, rest.span, "nothing can move after cycle {}", outcome.cycles);
  report.notes = std::move(rest.notes);
  return report;
}

Rest explain_rest(const Image& image, const Setup& setup, const engine::Outcome& outcome,
                  const Awaited& awaited) {
  return HangReport(image, setup, outcome, awaited).write();
}

std::vector<Rect> places_of_causes(const Image& image, const Setup& setup,
                                   const engine::Outcome& outcome, const Awaited& awaited) {
  return HangReport(image, setup, outcome, awaited).places();
}

}  // namespace weft::analysis
