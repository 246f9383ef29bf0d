// What the operating system says of this computer.
#pragma once

#include <cstdint>

namespace weft::host {

struct Computer {
  int cores = 1;                      ///< That this process may use.
  std::int64_t l1_bytes = 0;          ///< Of data, for one core.
  std::int64_t l2_bytes = 0;          ///< For one core.
  std::int64_t last_level_bytes = 0;  ///< Shared.
  std::int64_t memory_bytes = 0;      ///< Installed, or less if the process is limited.
};

const Computer& this_computer();

}  // namespace weft::host
