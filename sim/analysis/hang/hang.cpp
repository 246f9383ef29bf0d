#include "analysis/hang/hang.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/hang/waits.hpp"
#include "analysis/wording.hpp"
#include "image/route_graph.hpp"

namespace weft::analysis {
namespace {

constexpr std::size_t most_causes = 3;
constexpr std::size_t most_circle_steps = 4;
constexpr std::size_t most_other_lines = 5;

/// Causes that differ only in where they are.
struct CauseGroup {
  const Cause* example = nullptr;
  std::vector<Coord> pes;      ///< Where each ends, or is first entered.
  std::vector<Coord> nearest;  ///< The first PE that each holds.
  std::vector<Coord> held;
};

class HangReport {
 public:
  HangReport(const Image& image, const Setup& setup, const Snapshot& snapshot)
      : image_(image), setup_(setup), snapshot_(snapshot), waits_(image, snapshot) {}

  Diagnostic write(Cycle cycles) {
    const std::vector<Cause> causes = waits_.find_causes();
    const std::vector<CauseGroup> groups = group(causes);
    for (std::size_t i = 0; i < std::min(groups.size(), most_causes); ++i) {
      groups[i].example->dead_end ? add_dead_end(groups[i]) : add_circle(groups[i]);
    }
    if (groups.size() > most_causes)
      add("and " + counted(std::ssize(groups) - most_causes, "more cause"));
    add_id_hint(*groups.front().example);

    const std::vector<Note> others = standing(image_, snapshot_, most_other_lines);
    if (others.size() > 2 || groups.front().held.size() > 2) {
      add("in all:");
      for (const Note& line : others) add("  " + line.message);
    }
    Diagnostic report = error(Code{"deadlock"}, span_, "nothing can move after cycle {}", cycles);
    report.notes = std::move(lines_);
    return report;
  }

 private:
  void add(std::string line) { lines_.push_back({std::move(line)}); }

  std::vector<Waiter> threads_of(const Cause& cause) const {
    std::vector<Waiter> threads;
    std::ranges::copy_if(cause.chain, std::back_inserter(threads), [&](const Waiter& waiter) {
      return waiter.kind == Waiter::Kind::thread &&
             waits_.thread_of(waiter).activity != Activity::join;
    });
    return threads;
  }

  /// The same for causes that one explanation serves.
  std::string signature(const Cause& cause) {
    if (cause.dead_end) {
      const DeadEnd& end = *cause.dead_end;
      const auto [entry, is_new] =
          signatures_.try_emplace({image_.kind_of[end.pe], snapshot_.state_of[end.pe], end.kind,
                                   end.port, end.color, end.supply, end.fifo});
      if (is_new) entry->second = what_went_wrong(end);
      return entry->second;
    }
    std::set<std::pair<int, int>> places;
    for (const Waiter& waiter : threads_of(cause)) {
      places.emplace(image_.kind_at(waiter.pe).kernel, waits_.thread_of(waiter).pc);
    }
    std::string text;
    for (const auto& [kernel, pc] : places) text += fmt::format("{}:{} ", kernel, pc);
    return text;
  }

  /// Dead ends come first, since a circle may be only their consequence; then the widest.
  std::vector<CauseGroup> group(const std::vector<Cause>& causes) {
    std::vector<CauseGroup> groups;
    std::map<std::string, std::size_t> numbers;
    for (const Cause& cause : causes) {
      const auto [entry, is_new] = numbers.try_emplace(signature(cause), groups.size());
      CauseGroup& like = is_new ? groups.emplace_back(CauseGroup{&cause}) : groups[entry->second];
      like.pes.push_back(cause.dead_end ? cause.dead_end->pe : cause.chain.front().pe);
      like.nearest.push_back(cause.chain.front().pe);
      like.held.insert(like.held.end(), cause.held.begin(), cause.held.end());
    }
    std::ranges::stable_sort(groups, {}, [](const CauseGroup& like) {
      return std::pair(!like.example->dead_end, -std::ssize(like.held));
    });
    return groups;
  }

  /// Follows the name of one PE.
  std::string what_went_wrong(const DeadEnd& end) const {
    const TileKind& kind = image_.kind_at(end.pe);
    const std::string color = name_color(image_, end.color);
    const char* verb = end.supply ? "send" : "receive";
    switch (end.kind) {
      case DeadEnd::Kind::no_route:
      case DeadEnd::Kind::switched: return what_the_router_lacks(end);
      case DeadEnd::Kind::outside:
        return fmt::format("takes {} from {}, where {}", color, name_side(end.port), beyond(end));
      case DeadEnd::Kind::no_socket:
        if (kind.kernel < 0) return fmt::format("has no code to {} on {}", verb, color);
        return fmt::format("runs `{}`, which never {}s on {}", image_.kernels[kind.kernel].name,
                           verb, color);
      case DeadEnd::Kind::fifo:
        return fmt::format("has no thread left that can {} the FIFO `{}`",
                           end.supply ? "push to" : "pop from",
                           image_.kernels[kind.kernel].fifos[end.fifo].name);
      default: break;
    }
    const TileState& state = snapshot_.at(end.pe);
    const Kernel& kernel = image_.kernels[kind.kernel];
    const bool ended = state.threads.empty();
    return fmt::format(
        "{} {} and will not {} on {} again", ended ? "ended at" : "has gone on to",
        file_and_line(kernel.code[ended ? state.ended_pc : state.threads.front().pc].span), verb,
        color);
  }

  std::string what_the_router_lacks(const DeadEnd& end) const {
    const TileKind& kind = image_.kind_at(end.pe);
    std::string text = end.supply ? fmt::format("does not route {} to {}",
                                                name_color(image_, end.color), name_side(end.port))
                                  : fmt::format("does not accept {} from {}",
                                                name_color(image_, end.color), name_side(end.port));
    if (end.kind == DeadEnd::Kind::no_route) return text + ": " + name_route(kind, end.color);
    const Route& route =
        *(end.supply ? rules_emitting : rules_accepting)(kind, end.port, end.color).front().route;
    return fmt::format("{} while its switch stands at position {} of {}: {}", text,
                       waits_.position(end.pe, route) + 1, route.positions.size(),
                       name_route(kind, route.color));
  }

  std::string beyond(const DeadEnd& end) const {
    const auto stream =
        std::ranges::find(setup_.inputs, StreamPort{end.pe, end.port, end.color}, &InputStream::at);
    if (stream == setup_.inputs.end()) return "there is no PE and no host stream";
    return "the host stream ended after " + counted(std::ssize(stream->words), "word");
  }

  void add_thread(const Waiter& waiter) {
    const ThreadState& thread = waits_.thread_of(waiter);
    if (!span_) span_ = image_.kernel_at(waiter.pe)->code[thread.pc].span;
    add(fmt::format("  PE {} {}{}", to_string(waiter.pe),
                    name_activity(image_, image_.kind_at(waiter.pe), thread),
                    name_progress(thread)));
  }

  /// The queues that are full between a sender, at `chain[from]`, and whoever should drain them.
  void add_full_queues(const std::vector<Waiter>& chain, std::size_t from) {
    if (waits_.thread_of(chain[from]).activity != Activity::room) return;
    std::size_t last = from + 1;
    const auto at = [&](std::size_t i) { return chain[i % chain.size()]; };
    while (at(last + 1).kind == Waiter::Kind::drain) ++last;
    const auto* output =
        waits_.buffer(at(from).pe, BufferState::Kind::output, Port::core, at(from + 1).color);
    std::string text = fmt::format("    full: its output queue (depth {})", output->depth);
    if (last > from + 1) text += ", " + counted(static_cast<int>(last - from - 1), "router buffer");
    for (const RuleRef& rule :
         rules_accepting(image_.kind_at(at(last).pe), at(last).port, at(last).color)) {
      const auto* input =
          waits_.buffer(at(last).pe, BufferState::Kind::input, Port::core, rule.route->color);
      if (input == nullptr || input->count < input->capacity || input->depth == 0) continue;
      text += fmt::format(", the input queue of PE {} (depth {})", to_string(at(last).pe),
                          input->depth);
      break;
    }
    add(text);
  }

  void add_dead_end(const CauseGroup& like) {
    const Cause& cause = *like.example;
    std::vector<Coord> others = like.pes;
    std::erase(others, cause.dead_end->pe);
    add(fmt::format("cause: PE {} {}", to_string(cause.dead_end->pe),
                    what_went_wrong(*cause.dead_end)));
    add_thread(cause.chain.front());
    add_full_queues(cause.chain, 0);
    if (!others.empty()) add("  the same goes for " + name_pes(others));
    add_held(like, {});
  }

  void add_circle(const CauseGroup& like) {
    const std::vector<Waiter>& chain = like.example->chain;
    const std::vector<Waiter> threads = threads_of(*like.example);
    if (threads.empty()) {
      add(fmt::format("cause: the routes of {} run in a circle through PE {}",
                      name_color(image_, chain.front().color), to_string(chain.front().pe)));
      add_held(like, {});
      return;
    }
    const bool all_send = std::ranges::all_of(threads, [&](const Waiter& waiter) {
      return waits_.thread_of(waiter).activity == Activity::room;
    });
    add(threads.size() == 1
            ? "cause: a circle of one wait: a thread waits for what only it could do later"
            : fmt::format("cause: a circle of {} waits, each for the next{}", threads.size(),
                          all_send ? ", through full queues: each sends before it receives" : ""));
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
    if (!cause.dead_end) return;
    const Coord pe = cause.chain.front().pe;
    const Kernel& kernel = *image_.kernel_at(pe);
    const bool reads_id = std::ranges::any_of(kernel.code, [&](const Instruction& instruction) {
      if (instruction.op != Op::read_register) return false;
      const int address = kernel.accesses[instruction.a.value].base.value;
      return address == image_.machine.registers.row_id ||
             address == image_.machine.registers.column_id;
    });
    if (!reads_id || cause.dead_end->kind == DeadEnd::Kind::gone_past) return;
    std::vector<Coord> like;
    for_each_coord(image_.kind_of, [&](Coord other) {
      if (image_.kernel_at(other) == &kernel) like.push_back(other);
    });
    add(fmt::format(
        "hint: `{}` reads the id registers, which count from the layout's origin; it lies on {}",
        kernel.name, name_pes(like)));
  }

  const Image& image_;
  const Setup& setup_;
  const Snapshot& snapshot_;
  Waits waits_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, DeadEnd::Kind, Port, Color, bool, int>,
           std::string>
      signatures_;
  std::vector<Note> lines_;
  Span span_;  ///< Of the first thread named.
};

}  // namespace

Diagnostic explain_hang(const Image& image, const Setup& setup, const engine::Outcome& outcome) {
  return HangReport(image, setup, outcome.snapshot).write(outcome.cycles);
}

}  // namespace weft::analysis
