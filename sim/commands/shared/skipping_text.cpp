#include "commands/shared/skipping_text.hpp"

#include <fmt/core.h>

#include "base/text/counting.hpp"

namespace weft::commands {

std::string skipping_text(const engine::Outcome& outcome) {
  const auto& [cycles, period, obstacle, rows] = outcome.skipping;
  if (rows.followers > 0) {
    return fmt::format("skipped {} of {} tiles, which followed a row like their own",
                       grouped(rows.followers), grouped(std::ssize(outcome.usage.cells)));
  }
  const std::string of_rows =
      rows.obstacle ? fmt::format("; like rows were each stepped: {}", describe(*rows.obstacle))
                    : "";
  if (cycles == 0) return fmt::format("skipped no cycles: {}{}", describe(obstacle), of_rows);
  return fmt::format("skipped {} of {} cycles, by replaying a period of {}; latest obstacle: {}{}",
                     grouped(cycles), grouped(outcome.cycles), grouped(period), describe(obstacle),
                     of_rows);
}

}  // namespace weft::commands
