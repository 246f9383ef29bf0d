// Sums and broadcasts of f32 vectors over a grid of PEs, whose root is the bottom left one.
//
// The layout picks the algorithm: collectives.paint paints its routes, and gives each PE a role in
// its row and one in its column. Every PE must make the same calls in the same order, with the same
// length of at least 1.

import roles, tree, ring;

sp socket row_even, row_odd, column_even, column_odd, fanout;

// Leaves the sum of all the PEs' values on the root. The others may be left with partial sums.
inline function reduce_sum(sp values[], i32 length) {
  xp y[1] address(0x7c45), x[1] address(0x7c46);

  sum_along_line(values, length, ROW_ROLE, x, row_even, row_odd);
  sum_along_line(values, length, COLUMN_ROLE, y, column_even, column_odd);
}

// Gives every PE the root's values. The root sends them once, and the routers make the copies.
inline function broadcast(sp values[], i32 length) {
  let k in [0, length);
  xp const is_root = (ROW_DUTY == DUTY_ROOT || ROW_DUTY == DUTY_RING_FIRST) &&
                     (COLUMN_DUTY == DUTY_ROOT || COLUMN_DUTY == DUTY_RING_FIRST);
  xp const is_alone = ROW_ROLE == 0 && COLUMN_ROLE == 0;

  if (!is_root)       ∀k values[k] <- fanout[];
  else if (!is_alone) ∀k fanout[] <- values[k];
}

// Gives every PE the sum of all their values, the same to the last bit.
inline function allreduce_sum(sp values[], i32 length) {
  reduce_sum(values, length);
  // A ring has given the sum to every PE already.
  if (ROW_DUTY < DUTY_RING_FIRST && COLUMN_DUTY < DUTY_RING_FIRST) broadcast(values, length);
}

// In a tree, a PE receives on the color of its depth's parity and sends on the other. In a ring,
// `even` leads to the next PE, and `odd` from the last back to the first.
inline function sum_along_line(sp values[], i32 length, i32 role, xp id[], socket even, socket odd) {
  i32 const count = role / 100, parity = role / 10 % 10, duty = role % 10;

  if (duty == DUTY_RING_FIRST)       ring_sum(values, length, count, id[0], odd, even);
  else if (duty == DUTY_RING_MIDDLE) ring_sum(values, length, count, id[0], even, even);
  else if (duty == DUTY_RING_LAST)   ring_sum(values, length, count, id[0], even, odd);
  else if (parity == 0)              tree_sum(values, length, count, duty, even, odd);
  else                               tree_sum(values, length, count, duty, odd, even);
}
