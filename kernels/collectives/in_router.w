// Reductions for a machine with `fabric.adder = 1`. Every PE just sends its values, and the routers
// combine them on their way, so that a single vector reaches the root. in_router.paint paints the
// routes. They fix the reduction, so the layout names it and the calls do not.
//
// Every PE must make the same calls in the same order, with the same length of at least 1.

import combine;

xp const PLACE_ROOT = 0, PLACE_OTHER = 1, PLACE_ALONE = 2;
xp param PLACE;
xp param ROUTER_REDUCTION;      // SUM, MAX or MIN: what the routes do.
i32 param BUFFERED_LENGTH = 4;  // Wavelets that fit between a core's two queues, on any machine.

sp socket to_root;
sp socket from_root;  // Leads from the root to every PE, the root included.

// Leaves the reduction of all the PEs' values on the root.
inline function reduce_in_routers(sp values[], i32 length) {
  if (PLACE == PLACE_ROOT)  combine_into(values, 0, length, 1, 1, ROUTER_REDUCTION, to_root);
  if (PLACE == PLACE_OTHER) ∀k in [0, length) to_root[] <- values[k];
}

// Gives that result to every PE. The first results come back while a long vector is still being
// sent. Each depends on the value that it overwrites, so none can come too early.
inline function allreduce_in_routers(sp values[], i32 length) {
  let k in [0, length);

  if (PLACE == PLACE_ALONE) {
    return;
  } else if (length <= BUFFERED_LENGTH) {
    send_to_routers(values, length);
    ∀k values[k] <- from_root[];
  } else parallel {
    send_to_routers(values, length);
    ∀k values[k] <- from_root[];
  }
}

// No PE returns before all have called it, since each waits to hear how many they are.
inline function barrier_in_routers() -> sp {
  sp arrived[1];

  assert(ROUTER_REDUCTION == SUM, "barrier_in_routers counts the PEs, so its routes must sum");
  arrived[0] = 1;
  allreduce_in_routers(arrived, 1);
  return arrived[0];
}

// A router cannot change the color of what it combines, so the root's core turns the stream round.
inline function send_to_routers(sp values[], i32 length) {
  if (PLACE == PLACE_ROOT)
    combine_onward(values, 0, length, 1, ROUTER_REDUCTION, to_root, from_root);
  else
    ∀k in [0, length) to_root[] <- values[k];
}
