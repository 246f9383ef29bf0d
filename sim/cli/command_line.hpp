// The whole of `weft`, as a function.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "cli/console.hpp"
#include "engine/ranks/ranks.hpp"

namespace weft::cli {

/// `words` are without the program's name. Results go to `out`, and all else to `err`. Returns the
/// exit code.
int run_command_line(const std::vector<std::string>& words, std::ostream& out, std::ostream& err,
                     const Terminal& terminal = {}, engine::Ranks& ranks = engine::lone_rank());

}  // namespace weft::cli
