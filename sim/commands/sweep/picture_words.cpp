#include <cctype>
#include <map>

#include "commands/sweep/sweep_pictures.hpp"

namespace weft::commands {

std::string column_title(const Abscissa& column) {
  static const std::map<std::string, std::string> titles{
      {"grid", "Grid (columns × rows of PEs)"},
      {"block", "Block (points on each PE)"},
      {"size", "Field (points)"},
      {"length", "Length (f32 values)"},
      {"group", "Group (PEs)"},
      {"maxit", "Most sweeps"},
      {"check-every", "Sweeps between tests"},
      {"threads", "Threads"},
      {"ramp.latency", "Ramp latency (cycles)"},
      {"fabric.link_width", "Link width (wavelets a cycle)"},
      {"label", ""}};
  const auto found = titles.find(column.column);
  return found != titles.end() ? found->second : column.column;
}

std::string value_label(const Abscissa& column, const std::string& value) {
  if (column.measure.empty()) return value;
  std::string text;
  for (const char character : value) text += character == 'x' ? "×" : std::string(1, character);
  return text;
}

std::string default_title(const SweepResult& result) {
  std::string text = sweep_subject(result);
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

}  // namespace weft::commands
