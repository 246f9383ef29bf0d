#include "analysis/source_lines.hpp"

#include <fmt/core.h>

#include <map>
#include <tuple>

#include "base/text/strings.hpp"

namespace weft::analysis {

std::string to_string(const SourceLine& line) {
  return line.is_between_tasks() ? line.file : fmt::format("{}:{}", line.file, line.line);
}

SourceLines::SourceLines(const Image& image) : image_(image) {
  // By file, number and start in memory: a line may be very long, so its text is not compared.
  std::map<std::tuple<std::string_view, int, const char*>,
           std::pair<std::string_view, std::vector<LineId*>>>
      users;
  ids_.reserve(image.kernels.size());
  for (const Kernel& kernel : image.kernels) {
    std::vector<LineId>& ids = ids_.emplace_back(kernel.code.size());
    for (std::size_t pc = 0; pc < ids.size(); ++pc) {
      const Span& span = kernel.code[pc].span;
      const Source& file = span ? span.file : kernel.source;
      const bool is_between = image.by_compass && kernel.code[pc].op == Op::next_task;
      const std::string_view own = is_between ? "(between tasks)" : span.line_text();
      auto& [text, of_line] =
          users[{file ? file->name : kernel.name, is_between ? 0 : span.line(), own.data()}];
      text = own;
      of_line.push_back(&ids[pc]);
    }
  }
  std::map<SourceLine, std::vector<LineId*>> distinct;
  for (const auto& [place, found] : users) {
    const auto& [file, number, start] = place;
    std::vector<LineId*>& ids =
        distinct[{std::string(file), number, std::string(trim(found.first))}];
    ids.insert(ids.end(), found.second.begin(), found.second.end());
  }
  for (const auto& [line, ids] : distinct) {
    for (LineId* id : ids) *id = static_cast<LineId>(lines_.size());
    lines_.push_back(line);
  }
}

}  // namespace weft::analysis
