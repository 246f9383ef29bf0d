// The memory of the computer that Weft runs on.
#pragma once

#include <cstdint>
#include <string>

namespace weft {

/// Bytes installed, or fewer if this process or its container is limited.
std::uint64_t usable_memory();

/// "3.2 GiB"
std::string format_bytes(double bytes);

}  // namespace weft
