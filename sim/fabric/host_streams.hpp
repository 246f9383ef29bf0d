// The streams that kernels declare in their HostPort. Any PE may have them, so their numbers follow
// from its place, and like tiles still share a plan.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>

#include "fabric/setup.hpp"
#include "image/image.hpp"

namespace weft::fabric {

/// Stands for such a stream in a lane or a branch, in place of a number.
inline constexpr std::int16_t own_stream = std::numeric_limits<std::int16_t>::max();

/// Numbers those of one direction, after the streams of the Setup.
class HostStreams {
 public:
  static constexpr Port in_port = Port::left;
  static constexpr Port out_port = Port::right;

  HostStreams() = default;
  HostStreams(const Image& image, ColorSet HostPort::*way, std::size_t first)
      : first_(first), width_(image.kind_of.width), tiles_(image.kind_of.cells.size()) {
    for (const Kernel& kernel : image.kernels) colors_ |= kernel.host.*way;
  }

  std::size_t first() const { return first_; }
  /// Past the last.
  std::size_t end() const { return first_ + tiles_ * per_tile(); }

  std::size_t number_of(Coord pe, Color color) const {
    return first_ + (static_cast<std::size_t>(pe.y) * width_ + pe.x) * per_tile() +
           std::popcount(colors_ & (color_bit(color) - 1));
  }

  StreamPort port_of(std::size_t stream, Port port) const {
    const auto tile = static_cast<int>((stream - first_) / per_tile());
    ColorSet left = colors_;
    for (std::size_t passed = (stream - first_) % per_tile(); passed > 0; --passed)
      left &= left - 1;
    return {{tile % width_, tile / width_}, port, static_cast<Color>(std::countr_zero(left))};
  }

 private:
  std::size_t per_tile() const { return std::popcount(colors_); }

  std::size_t first_ = 0;
  int width_ = 0;
  std::size_t tiles_ = 0;
  ColorSet colors_ = 0;  ///< Of any kernel.
};

}  // namespace weft::fabric
