// The start of an .npy file: its magic, its version, and a Python dictionary that describes the
// data.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "arrays/elements.hpp"

namespace weft {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyHeader {
  std::string descr;  ///< NumPy's name of the element type, such as "<f4".
  bool fortran_order = false;
  Shape shape;
};

/// Removes the header from the front of `bytes`. Throws Error.
NpyHeader take_npy_header(std::string_view name, std::string_view& bytes);
std::string format_npy_header(const NpyHeader& header);

}  // namespace weft
