// Blocking in time: several sweeps for one pass over memory.
//
// Slabs stream through a tile, and each level keeps only its last two (see Cascade). A tile also
// recomputes the fringe of its neighbours that it depends on, one cell deep for each level to come,
// so tiles share nothing. The field that they start from is left as it was.
#pragma once

#include <vector>

#include "host/field/fields.hpp"
#include "host/sweepers/tiling.hpp"

namespace weft::host {

/// The memory that each thread of a BlockedSweeper needs.
Index workspace_bytes(const Layout& layout, const Tiling& tiling);

template <class T>
class BlockedSweeper {
 public:
  BlockedSweeper(Fields<T>& fields, const Tiling& tiling, int threads)
      : fields_(fields), tiling_(tiling), threads_(threads) {}

  /// Writes the next field as the current one after `sweeps`, at most the tiling's, and returns
  /// their residuals.
  std::vector<double> look_ahead(Index sweeps);

 private:
  Fields<T>& fields_;
  Tiling tiling_;
  int threads_;
  /// One for each thread.
  Buffer workspaces_ = Buffer(threads_ * workspace_bytes(fields_.layout(), tiling_));
};

}  // namespace weft::host
