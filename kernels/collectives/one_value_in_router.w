// The interface of scalar_allreduce.w, over in_router.w. `weft solve --allreduce in-router` gives a
// solver this file where it imports that one.

import in_router;

xp param W, H;  // The grid's columns and rows of PEs.

inline function allreduce(sp value) -> sp {
  if (PLACE == PLACE_ALONE) return value;
  if (PLACE == PLACE_ROOT) from_root[] <- to_root[] + value;
  else                     to_root[] <- value;
  return from_root[];
}
