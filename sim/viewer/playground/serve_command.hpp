// weft serve
#pragma once

#include "commands/command.hpp"

namespace weft::playground {

commands::Command serve_command();

}  // namespace weft::playground
