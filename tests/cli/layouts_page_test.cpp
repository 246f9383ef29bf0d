// Holds the tables of docs/layouts.md to real runs.
#include <fmt/core.h>

#include <limits>
#include <sstream>

#include "cli/harness.hpp"

namespace weft::cli {
namespace {

/// The end of a table's row, from the command on, as the page should have it.
std::string row_for(const std::string& command, const Reply& reply) {
  std::string row = fmt::format("`weft {}` |", command);
  for (const char* figure : {"/solve/sweeps", "/cycles", "/phases/0/total/max",
                             "/phases/1/total/max", "/phases/2/total/max"}) {
    std::string digits = reply.at(figure);
    for (auto comma = std::ssize(digits) - 3; comma > 0; comma -= 3) digits.insert(comma, ",");
    row += fmt::format(" {} |", digits);
  }
  return row;
}

TEST(LayoutsPage, HasTheFiguresOfRealRunsWithTheSlowestFirst) {
  constexpr double no_row = std::numeric_limits<double>::infinity();
  std::istringstream page(contents("docs/layouts.md"));
  double above = no_row;
  int rows = 0;
  for (std::string line; std::getline(page, line);) {
    const std::size_t start = line.find("`weft solve ");
    if (!line.starts_with('|') || start == std::string::npos) {
      above = no_row;
      continue;
    }
    const std::size_t from = line.find("solve ", start);
    const std::string command = line.substr(from, line.find('`', from) - from);
    const Reply reply = weft(command + " --threads 1 --json -");
    ASSERT_EQ(reply.code, 0) << command << '\n' << reply.err;
    EXPECT_EQ(reply.at("/diagnostics"), "[]") << command;
    EXPECT_EQ(line.substr(start), row_for(command, reply));
    EXPECT_LT(reply.number("/cycles"), above) << command;
    above = reply.number("/cycles");
    ++rows;
  }
  EXPECT_EQ(rows, 11);
}

}  // namespace
}  // namespace weft::cli
