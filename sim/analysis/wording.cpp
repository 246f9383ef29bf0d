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
  const char* verb = thread.wait == Wait::nothing ? "run" : thread.at_rest ? "rest" : "wait";
  std::string text = fmt::format("{}{} at {}", verb, plural ? "" : "s",
                                 file_and_line(kernel.code[thread.pc].span));
  switch (thread.wait) {
    case Wait::wavelet:
    case Wait::room:
      return fmt::format("{} to {} on socket `{}` ({})", text,
                         thread.wait == Wait::room ? "send" : "receive",
                         kernel.sockets[thread.channel].name,
                         name_color(image, kind.socket_colors[thread.channel]));
    case Wait::fifo_data:
    case Wait::fifo_room:
      return fmt::format("{} on the {} FIFO `{}`", text,
                         thread.wait == Wait::fifo_data ? "empty" : "full",
                         kernel.fifos[thread.channel].name);
    case Wait::join: return text + " for the branches to end";
    default: return text;
  }
}

std::string name_progress(const ThreadState& thread) {
  if (thread.wait == Wait::nothing || thread.wait == Wait::join || thread.at_rest) return "";
  const bool on_socket = thread.wait == Wait::wavelet || thread.wait == Wait::room;
  const char* noun = on_socket ? "wavelet" : "value";
  const char* verb = thread.wait == Wait::wavelet     ? "received"
                     : thread.wait == Wait::room      ? "sent"
                     : thread.wait == Wait::fifo_data ? "popped"
                                                      : "pushed";
  if (thread.total < 0) return fmt::format(": {} {}", counted(thread.done, noun), verb);
  return fmt::format(": {} of {} {}", grouped(thread.done), counted(thread.total, noun), verb);
}

}  // namespace weft::analysis
