// The phrases that explanations are made of.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/pe_names.hpp"
#include "base/text/counting.hpp"
#include "fabric/observe/snapshot.hpp"
#include "image/image.hpp"

namespace weft::analysis {

/// The layout's name for a color, or else its number: a kernel may use colors that have no name.
std::string color_label(const Image& image, Color color);
/// By number.
std::vector<std::string> color_labels(const Image& image);
/// "color `east`"
std::string name_color(const Image& image, Color color);
/// "colors `east`, `west` and 9", or as name_color() for one.
std::string name_colors(const Image& image, ColorSet colors);
/// The colors in use that a user means by a name or a number.
std::vector<Color> colors_called(const Image& image, std::string_view name);
/// "the left", "above", "its core": what lies behind a port. By the compass, "WEST" or "RAMP".
std::string_view name_side(const Image& image, Port port);
/// Where the layout painted a color's route, if it did.
Span painted_at(const TileKind& kind, Color color);
/// For packets: where the socket that sends them is declared, or else where the layout said `mp`.
Span sent_at(const Image& image, Coord pe, Color color);
/// "its route is [L>C], painted at row.paint:4", or that the router has none.
std::string name_route(const Image& image, const TileKind& kind, Color color);

/// What a thread does, to follow its PE or PEs: "waits at row.w:9 to receive on socket `in` …".
std::string name_activity(const Image& image, const TileKind& kind, const TileState& state,
                          const ThreadState& thread, bool plural = false);
/// The wavelets or values that a waiting thread has passed, and those that its instruction has in
/// all; -1 if that is endless.
std::pair<std::int64_t, std::int64_t> progress_of(const ThreadState& thread);
/// "3 of 4 wavelets received", for a thread that waits on a socket or a FIFO.
std::string name_count(const ThreadState& thread);
/// ": 3 of 4 wavelets received", or nothing where there is nothing to count.
std::string name_progress(const ThreadState& thread);

}  // namespace weft::analysis
