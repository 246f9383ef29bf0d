// Reductions for a machine with `fabric.adder = 1`. Every PE just sends its values, and the routers
// combine them on their way, so that a single vector reaches the root. in_router.paint paints the
// routes. They fix the reduction, and each call must name the same one.
//
// Every PE must make the same calls in the same order, with the same length of at least 1.

import combine;

xp const PLACE_ROOT = 0, PLACE_OTHER = 1, PLACE_ALONE = 2;
xp param PLACE;

sp socket to_root;
sp socket from_root;  // Leads from the root to every PE, the root included.

// Leaves the SUM, MAX or MIN of all the PEs' values on the root.
inline function reduce_in_routers(sp values[], i32 length, xp reduction) {
  if (PLACE == PLACE_ROOT)  combine_into(values, 0, length, 1, 1, reduction, to_root);
  if (PLACE == PLACE_OTHER) ∀k in [0, length) to_root[] <- values[k];
}

// Gives that result to every PE. The first results come back while a long vector is still being
// sent. Each depends on the value that it overwrites, so none can come too early.
inline function allreduce_in_routers(sp values[], i32 length, xp reduction) {
  i32 const always_buffered = 4;  // Wavelets that fit between a core's two queues, on any profile.
  let k in [0, length);

  if (PLACE == PLACE_ALONE) {
    return;
  } else if (length <= always_buffered) {
    send_to_routers(values, length, reduction);
    ∀k values[k] <- from_root[];
  } else parallel {
    send_to_routers(values, length, reduction);
    ∀k values[k] <- from_root[];
  }
}

// No PE returns before all have called it, since each waits to hear how many they are. The routes
// must be those of a sum.
inline function barrier_in_routers() -> sp {
  sp arrived[1];

  arrived[0] = 1;
  allreduce_in_routers(arrived, 1, SUM);
  return arrived[0];
}

// A router cannot change the color of what it combines, so the root's core turns the stream round.
inline function send_to_routers(sp values[], i32 length, xp reduction) {
  if (PLACE == PLACE_ROOT) combine_onward(values, 0, length, 1, reduction, to_root, from_root);
  else                     ∀k in [0, length) to_root[] <- values[k];
}
