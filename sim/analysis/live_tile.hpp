// A tile as it stands in a snapshot. The layout only gave its routes and queue colors their first
// values, which the kernel may have rewritten since.
#pragma once

#include "fabric/observe/snapshot.hpp"
#include "image/image.hpp"

namespace weft::analysis {

/// With the routes of this moment. One that the kernel has written has no span.
TileKind as_it_stands(TileKind kind, const TileState& state);

/// On which a socket now sends, or receives.
Color color_of(const TileKind& kind, const TileState& state, int socket, bool sends);

/// Whether the main thread has ended, and any others only wait for a task to start.
bool has_ended(const TileState& state);

/// Whether a thread stands where a teardown would start a task.
bool awaits_teardown(const Kernel& kernel, const ThreadState& thread);

}  // namespace weft::analysis
