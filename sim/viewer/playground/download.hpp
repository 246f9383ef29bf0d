// What a download needs besides the sources, which the page has already.
#pragma once

#include <string>

#include "viewer/playground/submission.hpp"

namespace weft::playground {

/// JSON, a zero byte, and then the bytes of each data file in turn. The JSON has `experiment`, the
/// text with the typed parameters written in, and `data`: the `name` of each file, as a path from
/// the experiment's folder, and its `size`. Its `folders` are those that outputs are written to.
/// Throws Error.
std::string download_parts(const Submission& submission);

}  // namespace weft::playground
