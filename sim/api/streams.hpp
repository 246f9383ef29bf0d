// From "COLOR", "COLOR@X,Y" or "COLOR@X,Y,SIDE" to the link where a host stream or a cable meets
// the fabric.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "fabric/setup.hpp"
#include "image/image.hpp"

namespace weft {

enum class StreamWay : std::uint8_t { in, out };

/// COLOR is a name or a number. Throws Error unless exactly one link fits.
StreamPort find_stream_port(const Image& image, std::string_view port, StreamWay way);

/// Removes the linker's warnings that the routes of `color` lead out of the fabric, now that a
/// stream or a cable takes what leaves there.
void drop_answered_warnings(std::vector<Diagnostic>& diagnostics, const Image& image, Color color);

}  // namespace weft
