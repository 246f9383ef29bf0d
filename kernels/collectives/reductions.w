// Sums, maxima and minima to a root that may be any PE, and a barrier. It builds on collectives.w,
// whose sockets, params and `broadcast` it shares. rooted.paint paints the routes.
//
// A root in the middle of a line has a tree on each side, and takes the shorter side first:
//
//     o -> o -> root <- o <- o <- o
//          odd       even                 the color on which it receives
//
// Every PE must make the same calls in the same order, with the same length of at least 1.

import collectives, combine;

// The role of a line's root counts its children on the longer side. These are those on the other.
i32 param ROW_SHORT_SIDE, COLUMN_SHORT_SIDE;

// Leaves the SUM, MAX or MIN of all the PEs' values on the root. The others keep partial results.
inline function reduce(sp values[], i32 length, xp reduction) {
  reduce_line(values, length, reduction, ROW_ROLE, ROW_SHORT_SIDE, row_even, row_odd);
  reduce_line(values, length, reduction, COLUMN_ROLE, COLUMN_SHORT_SIDE, column_even, column_odd);
}

// Gives that result to every PE, the same to the last bit.
inline function allreduce(sp values[], i32 length, xp reduction) {
  reduce(values, length, reduction);
  broadcast(values, length);
}

// No PE returns before all have called it, since each waits to hear how many they are.
inline function barrier() -> sp {
  sp arrived[1];

  arrived[0] = 1;
  allreduce(arrived, 1, SUM);
  return arrived[0];
}

// This PE's part in one row or column. The role is a constant, so only one branch is compiled.
inline function reduce_line(sp values[], i32 length, xp reduction, i32 role, i32 short_side,
                            socket even, socket odd) {
  i32 const count = role / 100, parity = role / 10 % 10, duty = role % 10;

  if (duty == DUTY_ROOT) {
    if (short_side > 0) combine_into(values, 0, length, 1, short_side, reduction, odd);
    if (count > 0)      combine_into(values, 0, length, 1, count, reduction, even);
  }
  else if (parity == 0) reduce_to_parent(values, length, reduction, count, duty, even, odd);
  else                  reduce_to_parent(values, length, reduction, count, duty, odd, even);
}

// As `tree_sum` in tree.w, which explains it.
inline function reduce_to_parent(sp values[], i32 length, xp reduction, i32 children, i32 duty,
                                 socket below, socket above) {
  if (children > 1) combine_into(values, 0, length, 1, children - 1, reduction, below);

  if (children > 0) combine_onward(values, 0, length, 1, reduction, below, above);
  else              ∀k in [0, length) above[] <- values[k];

  if (duty == DUTY_FLIP)    above.flip;
  if (duty == DUTY_ADVANCE) above[] <- control(advance);
  if (duty == DUTY_RESET)   above[] <- control(reset);
}
