// Small, valid kernels that aim at the corners of the language.
#pragma once

#include <string>

namespace weft::reference {

/// Each declaration, and each statement of `main`, is on a line of its own.
std::string generate_kernel(unsigned seed);

}  // namespace weft::reference
