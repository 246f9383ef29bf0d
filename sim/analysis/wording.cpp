#include "analysis/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace weft::analysis {

std::string name_color(const Image& image, Color color) {
  const std::size_t index = number(color);
  const bool named = index < image.color_names.size() && !image.color_names[index].empty();
  return named ? fmt::format("color `{}`", image.color_names[index])
               : fmt::format("color {}", index);
}

std::string_view name_side(Port port) {
  constexpr std::array<std::string_view, all_ports.size()> sides{"the left", "the right", "above",
                                                                 "below", "its core"};
  return sides[number(port)];
}

Span painted_at(const TileKind& kind, Color color) {
  const Route* route = kind.route(color);
  return route != nullptr ? route->span : Span{};
}

std::string name_route(const TileKind& kind, Color color) {
  const Route* route = kind.route(color);
  if (route == nullptr) return "it has no route for that color";
  const bool closed =
      std::ranges::all_of(route->positions, [](const Rule& rule) { return rule.inputs.empty(); });
  return fmt::format("its route is {}, painted at {}{}", to_string(*route),
                     file_and_line(route->span),
                     closed ? ", with no input left, as a bar does at a region's edge" : "");
}

std::string name_activity(const Image& image, const TileKind& kind, const ThreadState& thread,
                          bool plural) {
  const Kernel& kernel = image.kernels[kind.kernel];
  const char* verb = thread.activity == Activity::running ? "run"
                     : thread.at_rest                     ? "rest"
                                                          : "wait";
  std::string text = fmt::format("{}{} at {}", verb, plural ? "" : "s",
                                 file_and_line(kernel.code[thread.pc].span));
  switch (thread.activity) {
    case Activity::wavelet:
    case Activity::room:
      return fmt::format("{} to {} on socket `{}` ({})", text, thread.sends ? "send" : "receive",
                         kernel.sockets[thread.channel].name,
                         name_color(image, kind.socket_colors[thread.channel]));
    case Activity::fifo:
      return fmt::format("{} on the {} FIFO `{}`", text, thread.sends ? "full" : "empty",
                         kernel.fifos[thread.channel].name);
    case Activity::join: return text + " for the branches to end";
    default: return text;
  }
}

std::string name_progress(const ThreadState& thread) {
  if (thread.channel < 0 || thread.at_rest) return "";
  const bool on_fifo = thread.activity == Activity::fifo;
  const char* noun = on_fifo ? "value" : "wavelet";
  const char* verb = thread.sends ? (on_fifo ? "pushed" : "sent") : on_fifo ? "popped" : "received";
  if (thread.total < 0) return fmt::format(": {} {}", counted(thread.done, noun), verb);
  return fmt::format(": {} of {} {}", grouped(thread.done), counted(thread.total, noun), verb);
}

}  // namespace weft::analysis
