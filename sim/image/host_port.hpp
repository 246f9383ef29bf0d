// How a host that talks to a running kernel reaches it: the names that it exports, a mailbox for
// calls, and the colors of its streams.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/ids.hpp"
#include "image/types.hpp"

namespace weft {

struct Export {
  enum class Kind : std::uint8_t {
    variable,  ///< It lies at `address`.
    pointer,   ///< The word at `address` says where it lies, in bytes.
    function,
  };
  std::string name;
  Span span;
  Kind kind = Kind::variable;
  std::int32_t address = 0;
  bool writable = true;
  int element_bits = 0;  ///< Of a variable that holds numbers of one type. Otherwise 0.

  Word number = 0;  ///< Of a function, for the mailbox.
  /// Indexes Kernel::code: where the host's task goes on for this function. Only messages ask.
  std::int32_t entry = -1;
  std::vector<Type> parameters;
  std::vector<int> parameter_bits;  ///< As declared: a narrow integer is held in a wider Type.
  std::optional<Type> result;
};

/// The words of a mailbox, which lies in the registers.
namespace mailbox {
/// The host sets it to 1 with a call. It gives the PE nothing more until the kernel has cleared it.
inline constexpr int busy = 0;
inline constexpr int function = 1;
inline constexpr int result = 2;     ///< Two words.
inline constexpr int arguments = 4;  ///< Two words for each.
}  // namespace mailbox

struct HostPort {
  std::vector<Export> exports;
  std::int32_t mailbox = 0;
  std::int32_t task = -1;  ///< The host activates it once it has filled the mailbox.
  /// The host feeds these in at the router's left port, and takes these from its right port. It
  /// does so at any PE, and the neighbors on those sides see nothing of it.
  ColorSet streams_in = 0;
  ColorSet streams_out = 0;

  /// Null if there is none.
  const Export* find(std::string_view name) const {
    const auto found = std::ranges::find(exports, name, &Export::name);
    return found == exports.end() ? nullptr : &*found;
  }
};

}  // namespace weft
