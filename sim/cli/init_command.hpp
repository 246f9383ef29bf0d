// weft init: a copy of a bundled example, to start from.
#pragma once

#include "cli/command.hpp"

namespace weft::cli {

Command init_command();

}  // namespace weft::cli
