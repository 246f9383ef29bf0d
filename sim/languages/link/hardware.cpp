// Weft's routers can be set up in more ways than real ones. The rules here are those of the
// vendor's SDK 2.10 manual, on color configuration and color swapping.
#include <fmt/format.h>

#include <bit>

#include "image/packet.hpp"
#include "languages/link/findings.hpp"
#include "languages/link/linker.hpp"

namespace weft::linking {
namespace {

int count(PortSet ports) { return std::popcount(ports.bits); }

std::vector<int> numbers_in(ColorSet colors) {
  std::vector<int> numbers;
  for (; colors != 0; colors &= colors - 1) numbers.push_back(std::countr_zero(colors));
  return numbers;
}

/// The colors that need a switch and cannot have one. Where the layout leaves the numbers open, any
/// that has a switch would do, so those colors count only if there are too few such numbers.
ColorSet colors_short_of_a_switch(const Image& image, const ColorNumbers& colors) {
  ColorSet switched = 0;
  for (const TileKind& kind : image.kinds) {
    for (const Route& route : kind.routes) {
      if (route.positions.size() == 1) continue;
      switched |= color_bit(route.color);
      if (has_color(colors.coupled, route.color)) switched |= color_bit(partner(route.color));
    }
  }
  const auto switches = static_cast<ColorSet>(image.machine.fabric.switch_colors);
  const bool enough =
      std::popcount(switched & ~colors.dictated) <= std::popcount(switches & ~colors.dictated);
  return switched & ~switches & (enough ? colors.dictated : ~ColorSet{0});
}

/// A later position holds either a new input or new outputs. One that accepts nothing has no use
/// for outputs, so it can keep those of the position before, or take those of the one after.
std::optional<std::size_t> first_double_change(const Route& route) {
  for (std::size_t at = 1; at < route.positions.size(); ++at) {
    const Rule& before = route.positions[at - 1];
    const Rule& rule = route.positions[at];
    const bool idle = before.inputs.empty() || rule.inputs.empty();
    if (!idle && rule.inputs != before.inputs && rule.outputs != before.outputs) return at;
  }
  return std::nullopt;
}

bool switches_to_several_inputs(const Route& route) {
  return std::ranges::adjacent_find(route.positions, [](const Rule& before, const Rule& rule) {
           return rule.inputs != before.inputs && count(rule.inputs) > 1;
         }) != route.positions.end();
}

/// A color swaps what comes from the left and right, or from above and below, in all its positions
/// alike. It swaps what comes from the core just when it does both.
bool swaps_unevenly(const Route& route) {
  for (const bool level : {false, true}) {
    for (const bool upright : {false, true}) {
      const std::array swaps{level, level, upright, upright, level && upright};
      const auto fits = [&](const Rule& rule) {
        return std::ranges::all_of(all_ports, [&](Port port) {
          return !rule.inputs.has(port) || rule.swap == swaps[number(port)];
        });
      };
      if (std::ranges::all_of(route.positions, fits)) return false;
    }
  }
  return true;
}

class HardwareCheck {
 public:
  HardwareCheck(const Image& image, const ColorNumbers& colors)
      : image_(image),
        fabric_(image.machine.fabric),
        switchless_(colors_short_of_a_switch(image, colors)),
        findings_(image) {}

  std::vector<Diagnostic> run() && {
    for (kind_ = 0; kind_ < image_.kinds.size(); ++kind_) {
      const TileKind& kind = image_.kinds[kind_];
      for (const Route& route : kind.routes) {
        check_switch(route);
        if (!route.combine) check_inputs(route);
      }
      for (const int color : numbers_in(kind.packet_colors))
        check_bank(static_cast<Color>(color), kind.packet_span);
    }
    return std::move(findings_).warnings();
  }

 private:
  void warn(Code code, Color color, const Span& span, const std::string& reason) {
    const std::string message =
        fmt::format("for a real {}, the vendor's SDK would refuse color `{}` on {{}}: {}",
                    image_.machine.name, image_.color_names[number(color)], reason);
    findings_.add_kind(findings_.about(color, warning(code, span, message)), kind_);
  }

  void check_switch(const Route& route) {
    if (route.positions.size() > 1 && has_color(switchless_, route.color)) {
      warn(Code{"hardware-switch"}, route.color, route.span,
           fmt::format("color {} has no switch; those that have one are {}", number(route.color),
                       fmt::join(numbers_in(fabric_.switch_colors), ", ")));
    }
    if (const auto position = first_double_change(route)) {
      warn(Code{"hardware-position"}, route.color, route.span,
           fmt::format("a position may change either the input or the outputs, and position "
                       "{} of {} changes both",
                       *position + 1, to_string(route)));
    }
    if (swaps_unevenly(route)) {
      warn(Code{"hardware-swap"}, route.color, route.span,
           fmt::format("a swap is set for a whole color, along x, along y, or along both with the "
                       "core, and the positions of {} need different ones",
                       to_string(route)));
    }
  }

  void check_inputs(const Route& route) {
    int most = 0;
    for (const Rule& rule : route.positions) most = std::max(most, count(rule.inputs));
    if (most > fabric_.route_inputs) {
      warn(Code{"hardware-inputs"}, route.color, route.span,
           fmt::format("a router accepts a color from {} at a time, and {} accepts from {}",
                       counted(fabric_.route_inputs, "port"), to_string(route), most));
    } else if (switches_to_several_inputs(route)) {
      warn(Code{"hardware-inputs"}, route.color, route.span,
           fmt::format("a switch can change to only one input, and {} changes to several",
                       to_string(route)));
    }
  }

  void check_bank(Color color, const Span& span) {
    if (number(color) / colors_in_bank < fabric_.packet_banks) return;
    warn(Code{"hardware-packets"}, color, span,
         fabric_.packet_banks == 0
             ? "the machine does not forward packets"
             : fmt::format("the machine has packets only on banks below {}", fabric_.packet_banks));
  }

  const Image& image_;
  const FabricSpec& fabric_;
  ColorSet switchless_;
  Findings findings_;
  std::size_t kind_ = 0;  ///< The one that is being checked.
};

}  // namespace

std::vector<Diagnostic> find_beyond_hardware(const Image& image, const ColorNumbers& colors) {
  return HardwareCheck{image, colors}.run();
}

}  // namespace weft::linking
