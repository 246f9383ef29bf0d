// How a command ends, as the shell sees it.
#pragma once

#include <cstdint>

namespace weft::commands {

enum class ExitCode : std::uint8_t {
  finished = 0,
  differs = 1,
  bad_input = 2,
  deadlock = 3,
  fault = 4,
  cycle_limit = 5,
  interrupted = 130,
};

}  // namespace weft::commands
