// A list of numbers, most of them small, in few bytes.
#pragma once

#include <string>
#include <string_view>

#include "image/types.hpp"

namespace weft::engine::forward {

/// Seven bits to a byte, lowest first. The top bit says that more follow.
inline void append(std::string& bytes, Bits number) {
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  bytes += static_cast<char>(number);
}

class TraceReader {
 public:
  explicit TraceReader(std::string_view bytes) : bytes_(bytes) {}

  bool is_done() const { return at_ == bytes_.size(); }
  Bits next() {
    Bits number = 0;
    for (int shift = 0;; shift += 7) {
      const auto byte = static_cast<unsigned char>(bytes_.at(at_++));
      number |= (byte & 0x7fU) << shift;
      if (byte < 0x80) return number;
    }
  }

 private:
  std::string_view bytes_;
  std::size_t at_ = 0;
};

}  // namespace weft::engine::forward
