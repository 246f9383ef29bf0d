// An allreduce in which no core does any arithmetic, for a machine with `fabric.adder = 1`. Every PE
// sends its values, and the routers combine them and send back the result. in_router.paint paints
// the routes, and chooses the sum, the maximum or the minimum.
//
// Every PE must make the same calls in the same order, with the same length of at least 1.

sp socket to_routers, from_routers;

inline function allreduce_in_routers(sp values[], i32 length) {
  i32 const always_buffered = 4;  // Wavelets that fit between a core's two queues, on any profile.
  let k in [0, length);

  // Results come back while a long vector is still being sent. Each depends on the value that it
  // overwrites, so none can come too early.
  if (length <= always_buffered) {
    ∀k to_routers[] <- values[k];
    ∀k values[k] <- from_routers[];
  } else parallel {
    ∀k to_routers[] <- values[k];
    ∀k values[k] <- from_routers[];
  }
}
