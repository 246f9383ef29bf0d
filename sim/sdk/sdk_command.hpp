#pragma once

#include "commands/command.hpp"

namespace weft::sdk {

/// `weft sdk`.
commands::Command sdk_command();

}  // namespace weft::sdk
