// strtod rounds as from_chars does, and the site never leaves the C locale.
#include "base/text/read_number.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <string>

namespace weft {

std::from_chars_result read_number(const char* first, const char* last, double& value) {
  // strtod alone would also take blanks, a plus sign and hexadecimal.
  const std::string text(first, std::find_if(first, last, [](unsigned char letter) {
                           return std::isspace(letter) != 0 || std::tolower(letter) == 'x';
                         }));
  char* end = nullptr;
  errno = 0;
  const double read = std::strtod(text.c_str(), &end);
  if (end == text.c_str() || text.starts_with('+')) return {first, std::errc::invalid_argument};
  const char* const stop = first + (end - text.c_str());
  if (errno == ERANGE && (read == 0 || std::isinf(read)))
    return {stop, std::errc::result_out_of_range};
  value = read;
  return {stop, std::errc{}};
}

}  // namespace weft
