#include "base/text/read_number.hpp"

namespace weft {

std::from_chars_result read_number(const char* first, const char* last, double& value) {
  return std::from_chars(first, last, value);
}

}  // namespace weft
