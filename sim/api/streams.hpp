// From "COLOR" or "COLOR@X,Y" to the link where a host stream meets the fabric.
#pragma once

#include <cstdint>
#include <string_view>

#include "fabric/setup.hpp"
#include "image/image.hpp"

namespace weft {

enum class StreamWay : std::uint8_t { in, out };

/// COLOR is a name or a number. Throws Error unless exactly one link fits.
StreamPort find_stream_port(const Image& image, std::string_view port, StreamWay way);

/// Whether this is the linker's warning that the stream's color leads out of the fabric.
bool is_answered_by(const Diagnostic& diagnostic, const Image& image, const StreamPort& stream);

}  // namespace weft
