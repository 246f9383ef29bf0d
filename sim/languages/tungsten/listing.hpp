// A kernel's instructions as text, with their costs, under the source lines that they come from.
#pragma once

#include <string>
#include <vector>

#include "image/kernel.hpp"

namespace weft::tungsten {

struct ListedInstruction {
  int index = 0;     ///< In Kernel::code; jumps name it as `@index`.
  std::string text;  ///< "add.sp t, t, a[r2]"
  int cycles = 0;    ///< For a vector instruction, those of its start.
  bool is_vector = false;
  std::string cost;  ///< "free", "1", or "3 + 2 per 4 elements"
  std::vector<Charge> charges;
};

struct ListedLine {
  std::string file;
  int line = 0;
  std::string source;
  std::vector<ListedInstruction> instructions;
};

/// The kernel's own file comes first, and each file's lines are in order. A line of a function has
/// the instructions of all its expansions. Types are spelt as in Tungsten, or else as in CSL.
std::vector<ListedLine> list_kernel(const Kernel& kernel, bool is_csl = false);

}  // namespace weft::tungsten
