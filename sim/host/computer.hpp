// What the operating system says of this computer.
#pragma once

#include <cstdint>
#include <string>

namespace weft::host {

struct Computer {
  std::string processor;              ///< Its maker's name for it, if known.
  std::string vectors;                ///< The instruction set in use, such as "AVX2".
  int cores = 1;                      ///< That this process may use.
  std::int64_t l2_bytes = 0;          ///< For one core.
  std::int64_t last_level_bytes = 0;  ///< Shared.
  std::int64_t memory_bytes = 0;      ///< Installed, or less if the process is limited.
};

const Computer& this_computer();

}  // namespace weft::host
