// The interface of scalar_allreduce.w, over in_router.w. `weft solve --allreduce in-router` gives a
// solver this file where it imports that one.

import in_router;

xp param W, H;  // The grid's columns and rows of PEs.

inline function allreduce(sp value) -> sp {
  to_routers[] <- value;
  return from_routers[];
}
