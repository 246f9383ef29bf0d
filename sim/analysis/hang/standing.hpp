// Where the PEs stand, with like PEs grouped so that any fabric fits on a screen.
#pragma once

#include <vector>

#include "base/diagnostic.hpp"
#include "fabric/observe/snapshot.hpp"
#include "image/image.hpp"

namespace weft::analysis {

/// A line for each of the largest groups of PEs that do one thing at one source line, at most
/// `most` in all. Groups that are stuck or busy come before those that rest or have ended.
std::vector<Note> standing(const Image& image, const Snapshot& snapshot, std::size_t most);

}  // namespace weft::analysis
