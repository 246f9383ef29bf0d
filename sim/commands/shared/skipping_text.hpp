#pragma once

#include <string>

#include "engine/engine.hpp"

namespace weft::commands {

/// What `-v` says of fast-forwarding.
std::string skipping_text(const engine::Outcome& outcome);

}  // namespace weft::commands
