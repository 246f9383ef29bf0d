// The phrases that explanations are made of.
#pragma once

#include <string>

#include "base/pe_names.hpp"
#include "base/text/counting.hpp"
#include "fabric/observe/snapshot.hpp"
#include "image/image.hpp"

namespace weft::analysis {

/// "color `east`"
std::string name_color(const Image& image, Color color);
/// "the left", "above", "its core": what lies behind a port.
std::string_view name_side(Port port);
/// Where the layout painted a color's route, if it did.
Span painted_at(const TileKind& kind, Color color);
/// "its route is [L>C], painted at row.paint:4", or that the router has none.
std::string name_route(const TileKind& kind, Color color);

/// What a thread does, to follow its PE or PEs: "waits at row.w:9 to receive on socket `in` …".
std::string name_activity(const Image& image, const TileKind& kind, const ThreadState& thread,
                          bool plural = false);
/// ": 3 of 4 wavelets received", or nothing where there is nothing to count.
std::string name_progress(const ThreadState& thread);

}  // namespace weft::analysis
