#include "analysis/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "analysis/live_tile.hpp"
#include "analysis/tasks/task_words.hpp"
#include "base/text/strings.hpp"

namespace weft::analysis {
namespace {

bool has_name(const Image& image, Color color) {
  const std::vector<std::string>& names = image.color_names;
  return !image.by_compass && number(color) < std::ssize(names) && !names[number(color)].empty();
}

}  // namespace

std::string color_label(const Image& image, Color color) {
  return has_name(image, color) ? image.color_names[number(color)] : std::to_string(number(color));
}

std::vector<std::string> color_labels(const Image& image) {
  std::vector<std::string> labels(image.machine.fabric.colors);
  for (int i = 0; std::string & label : labels) label = color_label(image, static_cast<Color>(i++));
  return labels;
}

std::string name_color(const Image& image, Color color) {
  return name_colors(image, color_bit(color));
}

std::string name_colors(const Image& image, ColorSet colors) {
  std::string text = std::has_single_bit(colors) ? "color " : "colors ";
  while (colors != 0) {
    const auto color = static_cast<Color>(std::countr_zero(colors));
    const std::string label = color_label(image, color);
    text += has_name(image, color) ? fmt::format("`{}`", label) : label;
    colors &= ~color_bit(color);
    if (colors != 0) text += std::has_single_bit(colors) ? " and " : ", ";
  }
  return text;
}

std::vector<Color> colors_called(const Image& image, std::string_view name) {
  std::vector<Color> colors;
  for (int color = 0; const std::string& known : image.color_names) {
    if (!known.empty() && (known == name || to_integer(name) == color))
      colors.push_back(static_cast<Color>(color));
    ++color;
  }
  return colors;
}

std::string_view name_side(const Image& image, Port port) {
  if (image.by_compass) return compass_name(port);
  constexpr std::array<std::string_view, all_ports.size()> sides{"the left", "the right", "above",
                                                                 "below", "its core"};
  return sides[number(port)];
}

Span painted_at(const TileKind& kind, Color color) {
  const Route* route = kind.route(color);
  return route != nullptr ? route->span : Span{};
}

Span sent_at(const Image& image, Coord pe, Color color) {
  const TileKind& kind = image.kind_at(pe);
  for (std::size_t i = 0; i < kind.socket_colors.size(); ++i) {
    const Socket& socket = image.kernels[kind.kernel].sockets[i];
    if (socket.output && kind.socket_colors[i] == color) return socket.span;
  }
  return kind.packet_span;
}

std::string name_route(const Image& image, const TileKind& kind, Color color) {
  const Route* route = kind.route(color);
  if (route == nullptr) return "it has no route for that color";
  if (!route->span)
    return fmt::format("its route is {}, as its kernel wrote it", route_text(image, *route));
  if (image.by_compass)
    return fmt::format("its route is {}, set at {}", route_text(image, *route),
                       file_and_line(route->span));
  const bool closed =
      std::ranges::all_of(route->positions, [](const Rule& rule) { return rule.inputs.empty(); });
  return fmt::format("its route is {}, painted at {}{}", to_string(*route),
                     file_and_line(route->span),
                     closed ? ", with no input left, as a bar does at a region's edge" : "");
}

std::string name_activity(const Image& image, const TileKind& kind, const TileState& state,
                          const ThreadState& thread, bool plural) {
  const Kernel& kernel = image.kernels[kind.kernel];
  const char* verb = thread.activity == Activity::running ? "run"
                     : thread.at_rest                     ? "rest"
                                                          : "wait";
  if (image.by_compass)
    return name_task_activity(kernel, state, thread, std::string(verb) + (plural ? "" : "s"));
  std::string text = fmt::format("{}{} at {}", verb, plural ? "" : "s",
                                 file_and_line(kernel.code[thread.pc].span));
  switch (thread.activity) {
    case Activity::wavelet:
    case Activity::room:
      return fmt::format("{} to {} on socket `{}` ({})", text, thread.sends ? "send" : "receive",
                         kernel.sockets[thread.channel].name,
                         name_color(image, color_of(kind, state, thread.channel, thread.sends)));
    case Activity::fifo:
      return fmt::format("{} on the {} FIFO `{}`", text, thread.sends ? "full" : "empty",
                         kernel.fifos[thread.channel].name);
    case Activity::join: return text + " for the branches to end";
    case Activity::rest:
      if (thread.microthread >= 0)
        return fmt::format("{} until microthread {} is unblocked", text, thread.microthread);
      return text + (awaits_teardown(kernel, thread) ? " until a color is torn down"
                                                     : " until a task is ready");
    default: return text;
  }
}

std::pair<std::int64_t, std::int64_t> progress_of(const ThreadState& thread) {
  if (!thread.is_packed) return {thread.done, thread.total};
  return {thread.done / 2, thread.total < 0 ? -1 : (thread.total + 1) / 2};
}

std::string name_count(const ThreadState& thread) {
  const auto [done, total] = progress_of(thread);
  const bool on_fifo = thread.activity == Activity::fifo;
  const char* noun = on_fifo ? "value" : "wavelet";
  const char* verb = thread.sends ? (on_fifo ? "pushed" : "sent") : on_fifo ? "popped" : "received";
  if (total < 0) return fmt::format("{} {}", counted(done, noun), verb);
  return fmt::format("{} of {} {}", grouped(done), counted(total, noun), verb);
}

std::string name_progress(const ThreadState& thread) {
  return thread.channel < 0 || thread.at_rest ? "" : ": " + name_count(thread);
}

}  // namespace weft::analysis
