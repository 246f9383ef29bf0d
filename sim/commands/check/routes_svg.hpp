// A picture of a program's routes, with a panel for each color. Of a large fabric it shows the
// rows and columns round the places where the routes change, so its size does not grow.
#pragma once

#include <string>

#include "commands/report.hpp"

namespace weft::commands {

std::string routes_svg(const Program& program);

}  // namespace weft::commands
