#include "analysis/source_lines.hpp"

#include <fmt/core.h>

#include <map>

#include "base/strings.hpp"

namespace weft::analysis {
namespace {

SourceLine line_of(const Kernel& kernel, const Span& span) {
  if (!span) return {.file = kernel.source ? kernel.source->name : kernel.name};
  return {span.file->name, span.line(), std::string(trim(span.line_text()))};
}

}  // namespace

std::string to_string(const SourceLine& line) { return fmt::format("{}:{}", line.file, line.line); }

SourceLines::SourceLines(const Image& image) : image_(image) {
  std::map<SourceLine, std::vector<LineId*>> users;
  ids_.reserve(image.kernels.size());
  for (const Kernel& kernel : image.kernels) {
    std::vector<LineId>& ids = ids_.emplace_back(kernel.code.size());
    for (std::size_t pc = 0; pc < ids.size(); ++pc) {
      users[line_of(kernel, kernel.code[pc].span)].push_back(&ids[pc]);
    }
  }
  for (const auto& [line, ids] : users) {
    for (LineId* id : ids) *id = static_cast<LineId>(lines_.size());
    lines_.push_back(line);
  }
}

}  // namespace weft::analysis
