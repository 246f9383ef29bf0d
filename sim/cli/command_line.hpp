// The whole of `weft`, as a function.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "cli/console.hpp"
#include "engine/ranks/launch.hpp"

namespace weft::cli {

/// `words` are without the program's name. Results go to `out`, and all else to `err`. Returns the
/// exit code.
int run_command_line(const std::vector<std::string>& words, std::ostream& out, std::ostream& err,
                     const Terminal& terminal = {},
                     const std::optional<engine::Launch>& launch = {});

}  // namespace weft::cli
