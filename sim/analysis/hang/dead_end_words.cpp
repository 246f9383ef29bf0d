#include "analysis/hang/dead_end_words.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/hang/mismatches.hpp"
#include "analysis/tasks/task_words.hpp"
#include "analysis/wording.hpp"
#include "image/route_graph.hpp"

namespace weft::analysis {
namespace {

class DeadEndWords {
  using Kind = DeadEnd::Kind;

 public:
  DeadEndWords(const LiveFabric& fabric, const DeadEnd& end)
      : fabric_(fabric),
        end_(end),
        kind_(fabric.kind_at(end.pe)),
        state_(fabric.state_at(end.pe)),
        kernel_(fabric.image().kernel_at(end.pe)),
        color_(name_color(fabric.image(), end.color)) {}

  std::string headline() const {
    if (const std::optional<WrongColor> wrong = misbinding()) return wrong->headline;
    if (is_of_tasks()) return what_the_tasks_lack();
    switch (end_.kind) {
      case Kind::no_route:
      case Kind::switched: return what_the_router_lacks();
      case Kind::unconfigured: return fmt::format("has not written a route for {}", color_);
      case Kind::torn_down: return fmt::format("has {} torn down", color_);
      case Kind::no_queue:
        return fmt::format("has no {} queue with {}", end_.supply ? "output" : "input", color_);
      case Kind::shadowed:
        return fmt::format(
            "has several input queues with {}, and the lowest gets it all: that of "
            "socket `{}`",
            color_, kernel_->sockets[*fabric_.reader(end_.pe, end_.color)].name);
      case Kind::outside:
        if (fabric_.is_fed_by_host({end_.pe, end_.port, end_.color}))
          return fmt::format("wants more words on {} than the host has streamed to it", color_);
        return fmt::format("takes {} from {}, where {}", color_, side(end_.port), beyond());
      case Kind::no_socket:
        if (kernel_ == nullptr) return "has no code to " + deed();
        return fmt::format("runs `{}`, which never {}s on {}", kernel_->name, verb(), color_);
      case Kind::gone_past: return fmt::format("{} and will not {} again", how_far(), deed());
      case Kind::dormant:
        return fmt::format("{}, and could {} only in a {} that nothing starts", how_far(), deed(),
                           has_resting_handler() ? "teardown handler" : "task");
      case Kind::fifo: return "has no thread left that can " + deed();
      case Kind::notices:
        return "has no room for word of another teardown, and its handler will take up no more";
      case Kind::no_mp:
        return fmt::format("does not forward the packets of {}: the layout gives it no `mp`",
                           color_);
      case Kind::no_packet:
        return fmt::format("waits for a packet on {} that nobody has sent", color_);
      case Kind::host:
      case Kind::half_packet: break;
    }
    return fmt::format("has sent only part of a packet on {}", color_);
  }

  std::vector<std::string> particulars(const std::optional<Mender>& mender) const {
    if (const std::optional<WrongColor> wrong = misbinding()) return wrong->lines;
    std::vector<std::string> lines;
    if (is_of_tasks()) {
      lines = task_lines();
    } else if (image().by_compass && end_.is_of_route() &&
               (end_.kind != Kind::no_route || has_color(kind_.rewrites.routes, end_.color))) {
      lines = task_lines();
      if (lines.empty() && end_.kind == Kind::torn_down) lines = {"no task writes that route"};
      lines.insert(lines.begin(), wavelets_held());
    } else if (end_.kind == Kind::half_packet) {
      lines = {"it " + name_half_packet(fabric_.image(), *half_packet()), packets_held_up(),
               mender ? fmt::format("the thread that could send the rest {}", where(*mender))
                      : fmt::format("it {} and will not send the rest", how_far()),
               std::string(false_header_hint)};
    } else if (end_.kind == Kind::no_packet) {
      lines = {packets_unread()};
    } else if (end_.kind == Kind::outside && has_color(kind_.rewrites.routes, end_.color)) {
      lines = {name_route(image(), kind_, end_.color)};
    } else if (end_.kind == Kind::no_mp) {
      lines = {wavelets_held()};
    } else if (end_.is_of_queue() || end_.kind == Kind::torn_down ||
               (end_.is_of_route() && has_color(kind_.rewrites.routes, end_.color))) {
      lines = {wavelets_held(), chance_of_a_write(mender)};
    }
    std::erase(lines, "");
    return lines;
  }

 private:
  const Image& image() const { return fabric_.image(); }
  std::string_view side(Port port) const { return name_side(image(), port); }
  const Holdup& holdup() const { return fabric_.holdup(end_.pe, end_.deed()); }

  bool is_of_tasks() const {
    return image().by_compass && kernel_ != nullptr &&
           (end_.kind == Kind::no_socket || end_.kind == Kind::gone_past ||
            end_.kind == Kind::fifo || end_.kind == Kind::host);
  }

  std::optional<WrongColor> misbinding() const {
    const bool of_ramp =
        (end_.kind == Kind::no_route || end_.kind == Kind::unconfigured) && end_.port == Port::core;
    if (!image().by_compass || (!of_ramp && end_.kind != Kind::no_socket)) return std::nullopt;
    // The router supplies what the core receives, and the core supplies what it sends.
    return wrong_color(fabric_, end_.pe, end_.color, end_.supply != of_ramp);
  }

  std::string what_the_tasks_lack() const {
    const std::string deed = name_deed(*kernel_, end_.deed());
    if (const std::optional<int> thread = holdup().thread) {
      return fmt::format("will not {}: it {}", deed,
                         name_activity(image(), kind_, state_, state_.threads[*thread]));
    }
    if (!holdup().steps.empty()) return holdup_headline(*kernel_, state_, holdup());
    return fmt::format("runs {}, which has no code to {}", kernel_->source->name, deed);
  }

  std::vector<std::string> task_lines() const {
    if (kernel_ == nullptr) return {};
    std::vector<std::string> lines =
        holdup_lines(*kernel_, fabric_.deeds_of(*kernel_), state_, holdup());
    if (end_.kind != Kind::gone_past || !end_.supply) return lines;
    const auto last = std::ranges::find(state_.last_sends, number(end_.color), &LastSend::socket);
    lines.push_back(last == state_.last_sends.end()
                        ? "the PE has sent nothing on that color"
                        : "its last send on that color was at " + line_at(last->pc));
    return lines;
  }

  const char* verb() const { return end_.supply ? "send" : "receive"; }

  /// What is wanted of the core: "send on color `east`".
  std::string deed() const {
    if (end_.fifo < 0) return fmt::format("{} on {}", verb(), color_);
    return fmt::format("{} the FIFO `{}`", end_.supply ? "push to" : "pop from",
                       kernel_->fifos[end_.fifo].name);
  }

  std::string line_at(int pc) const { return file_and_line(kernel_->code[pc].span); }

  std::string how_far() const {
    if (has_ended(state_)) return "ended at " + line_at(state_.ended_pc);
    return "has gone on to " + line_at(state_.threads.front().pc);
  }

  bool has_resting_handler() const {
    return std::ranges::any_of(state_.threads, [&](const ThreadState& thread) {
      return awaits_teardown(*kernel_, thread);
    });
  }

  std::string what_the_router_lacks() const {
    std::string text = end_.supply
                           ? fmt::format("does not route {} to {}", color_, side(end_.port))
                           : fmt::format("does not accept {} from {}", color_, side(end_.port));
    if (end_.kind == Kind::no_route) return text + ": " + name_route(image(), kind_, end_.color);
    const Route& route =
        *(end_.supply ? rules_emitting : rules_accepting)(kind_, end_.port, end_.color)
             .front()
             .route;
    const int position = fabric_.position(end_.pe, route);
    const std::string routed = name_route(image(), kind_, route.color);
    if (image().by_compass)
      return fmt::format("{} while its switch stands at position {}: {}", text, position, routed);
    return fmt::format("{} while its switch stands at position {} of {}: {}", text, position + 1,
                       route.positions.size(), routed);
  }

  std::string beyond() const {
    const std::vector<InputStream>& inputs = fabric_.setup().inputs;
    const auto stream =
        std::ranges::find(inputs, StreamPort{end_.pe, end_.port, end_.color}, &InputStream::at);
    if (stream == inputs.end() && image().by_compass) return "there is no PE";
    if (stream == inputs.end()) return "there is no PE, host stream or cable (`--link`)";
    return "the host stream ended after " + counted(std::ssize(stream->words), "word");
  }

  std::string wavelets_held() const {
    std::string text;
    for (const Port port : all_ports) {
      const BufferState* held = fabric_.waiting(end_.pe, port, end_.color);
      if (held == nullptr) continue;
      text += fmt::format("{}{} from {}", text.empty() ? "its router holds " : ", ",
                          counted(held->count, "wavelet"), side(port));
    }
    return text;
  }

  /// "waits at main.w:7"
  std::string where(const Mender& mender) const {
    const ThreadState& thread = state_.threads[mender.thread.thread];
    if (thread.activity == Activity::rest)
      return name_activity(fabric_.image(), kind_, state_, thread);
    return fmt::format("{} at {}", thread.at_rest ? "rests" : "waits", line_at(thread.pc));
  }

  std::string chance_of_a_write(const std::optional<Mender>& mender) const {
    const char* write = end_.is_of_output_queue() ? "recolor an output queue"
                        : end_.is_of_queue()      ? "recolor an input queue"
                                                  : "write that route";
    if (mender) {
      const bool by_handler = state_.threads[mender->thread.thread].is_handler;
      return fmt::format("{} could {} at {}, but {}", by_handler ? "its handler" : "a thread",
                         write, file_and_line(mender->write->span), where(*mender));
    }
    if (kernel_ == nullptr) return fmt::format("it has no code to {}", write);
    if (end_.is_of_route() && !has_color(kind_.rewrites.routes, end_.color))
      return fmt::format("`{}` never writes that route", kernel_->name);
    return fmt::format("no thread or handler can {} any more", write);
  }

  const PacketState* half_packet() const {
    return fabric_.packet(end_.pe, end_.color, &PacketState::from, Port::core);
  }

  /// Those whose header wants an output that the half packet keeps, anywhere along its way.
  std::string packets_held_up() const {
    std::vector<Coord> pes;
    int count = 0;
    Coord pe = end_.pe;
    for (const PacketState* part = half_packet(); part != nullptr;) {
      for (const Port port : all_ports) {
        const BufferState* held = fabric_.waiting(pe, port, end_.color);
        if (held == nullptr || PacketHeader{held->head}.port_at(pe) != part->to ||
            fabric_.packet(pe, end_.color, &PacketState::from, port) != nullptr)
          continue;
        ++count;
        pes.push_back(pe);
      }
      pe = neighbor(pe, part->to);
      if (part->to == Port::core || !fabric_.image().kind_of.contains(pe)) break;
      part = fabric_.packet(pe, end_.color, &PacketState::from, opposite(part->to));
    }
    if (count == 0) return "";
    return fmt::format("the routers keep the way open for the rest, which holds up {} at {}",
                       counted(count, "other packet"), name_pes(pes));
  }

  std::string packets_unread() const {
    std::vector<Coord> pes;
    for_each_coord(fabric_.image().kind_of, [&](Coord pe) {
      if (fabric_.input_queue(pe, end_.color) != nullptr) pes.push_back(pe);
    });
    if (pes.empty()) return "";
    return fmt::format("packets lie unread at {}; check the addresses in the headers",
                       name_pes(pes));
  }

  const LiveFabric& fabric_;
  const DeadEnd& end_;
  const TileKind& kind_;
  const TileState& state_;
  const Kernel* kernel_;
  std::string color_;
};

}  // namespace

std::string what_went_wrong(const LiveFabric& fabric, const DeadEnd& end) {
  return DeadEndWords(fabric, end).headline();
}

std::vector<std::string> particulars(const LiveFabric& fabric, const DeadEnd& end,
                                     const std::optional<Mender>& mender) {
  return DeadEndWords(fabric, end).particulars(mender);
}

std::string name_half_packet(const Image& image, const PacketState& packet) {
  const PacketHeader header{packet.header};
  return fmt::format("promised PE {} {} in a header on {}, and sent {}",
                     to_string(header.destination()), counted(header.length(), "word"),
                     name_color(image, packet.color), header.length() - packet.left);
}

}  // namespace weft::analysis
