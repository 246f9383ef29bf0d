// The lines of source that a program's instructions came from, whichever kernels share them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "image/image.hpp"

namespace weft::analysis {

struct SourceLine {
  std::string file;
  int line = 0;
  std::string text;  ///< Less the blanks around it.

  /// The wait for a task, and its start, are no line of a program that has only tasks.
  bool is_between_tasks() const { return line == 0 && !text.empty(); }

  friend auto operator<=>(const SourceLine&, const SourceLine&) = default;
};

/// "jacobi.w:58"
std::string to_string(const SourceLine& line);

/// Indexes a list of lines that is sorted by file and then by number.
using LineId = std::int32_t;

class SourceLines {
 public:
  /// The image must outlive it.
  explicit SourceLines(const Image& image);

  const std::vector<SourceLine>& all() const { return lines_; }
  LineId at(Coord pe, std::int32_t pc) const { return ids_[image_.kind_at(pe).kernel][pc]; }

 private:
  const Image& image_;
  std::vector<SourceLine> lines_;
  std::vector<std::vector<LineId>> ids_;  ///< By kernel, then by instruction.
};

}  // namespace weft::analysis
