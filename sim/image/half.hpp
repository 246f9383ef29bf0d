// IEEE 754's binary16, converted in integer arithmetic so that every host gives the same bits.
#pragma once

#include "image/types.hpp"

namespace weft {

/// Exact. Only the low 16 bits count.
float from_half(Bits half);

/// The nearest, and of two as near the even one. Every NaN becomes the same one.
Bits to_half(float value);

}  // namespace weft
