// Images from sources written in a test.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/engine.hpp"

namespace weft::test {

struct Sources {
  std::string layout;
  std::map<std::string, std::string> files;  ///< By file name, such as "main.w".
  std::map<std::string, std::string> parameters;
  std::string machine = "wse3";
  std::vector<std::string> tunings;
  bool lenient = false;
  Setup setup;  ///< What a run of it needs.
};

/// Throws Error.
Image build(const Sources& sources);

/// The words of a file-level variable of one PE after a run.
std::vector<Word> read_symbol(const Image& image, const engine::Outcome& outcome, Coord pe,
                              const std::string& name);

}  // namespace weft::test
