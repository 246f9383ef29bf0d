// The registers through which a kernel configures its router: routes, switches and the colors of
// queues. docs/kernel-hardware.md gives their bits.
#pragma once

#include <optional>

#include "fabric/tile.hpp"
#include "image/registers.hpp"

namespace weft::fabric {

/// Sets the registers as the layout left them.
void load_configuration(Tile& tile);

/// Nothing for a painted route that a register cannot express.
std::optional<Word> read_configuration(Tile& tile, const Register& which);

/// Returns false, having changed nothing, if the word means nothing there.
bool write_configuration(Tile& tile, const Register& which, Word word, int colors);

/// Of a tile whose kernel recolors its queues.
SocketColors colors_of_socket(Tile& tile, int socket);

}  // namespace weft::fabric
