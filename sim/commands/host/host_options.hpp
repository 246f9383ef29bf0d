// The options that `weft host` and `weft roofline` share.
#pragma once

#include <optional>

#include "commands/arguments.hpp"
#include "host/solver.hpp"

namespace weft::commands {

std::optional<host::Size> read_size(const Arguments& arguments);
host::Precision read_precision(const Arguments& arguments, host::Precision otherwise);

}  // namespace weft::commands
