// The machine's small quantities, as types that do not mix.
#pragma once

#include <cstdint>

namespace weft {

/// A moment on the global clock, or a number of cycles. A run starts at cycle 0.
using Cycle = std::int64_t;

/// The unit of PE memory and of every address.
using Word = std::uint16_t;

enum class Color : std::uint8_t {};
enum class QueueId : std::uint8_t {};

constexpr int number(Color color) { return static_cast<int>(color); }
constexpr int number(QueueId queue) { return static_cast<int>(queue); }

/// The color that a swap exchanges with this one.
constexpr Color partner(Color color) { return static_cast<Color>(number(color) ^ 1); }

/// Sets of colors are 32-bit masks, so no machine may have more.
inline constexpr int max_colors = 32;
using ColorSet = std::uint32_t;
constexpr ColorSet color_bit(Color color) { return ColorSet{1} << number(color); }
constexpr bool has_color(ColorSet set, Color color) { return (set & color_bit(color)) != 0; }

}  // namespace weft
