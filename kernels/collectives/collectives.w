// Sums and broadcasts of f32 vectors over a grid of PEs, whose root is the bottom left one.
//
// A grid is summed one line of PEs at a time: first every row, and then the first column.
//
//     o <- o <- o <- o
//     v
//     o <- o <- o <- o
//     v
//   root <- o <- o <- o
//
// A line is summed over a tree (tree.w) or round a ring (ring.w). The kernel is the same for both,
// and for every shape of tree: collectives.paint paints the routes, and tells each PE its role in
// its row and its role in its column (roles.w).
//
// Every PE must make the same calls in the same order, with the same length of at least 1.

import roles, tree, ring;

sp socket row_even, row_odd;        // Two colors serve each row,
sp socket column_even, column_odd;  // and two each column.
sp socket fanout;                   // Leads from the root to every other PE.

// Leaves the sum of all the PEs' values on the root. The others may be left with partial sums.
inline function reduce_sum(sp values[], i32 length) {
  // The registers of id_registers.w. They are local, so that a program may use any names of its own.
  xp row_id[1] address(0x7c45), column_id[1] address(0x7c46);

  sum_along_line(values, length, ROW_ROLE, column_id, row_even, row_odd);
  sum_along_line(values, length, COLUMN_ROLE, row_id, column_even, column_odd);
}

// Gives every PE the root's values. The root sends them once, and the routers make the copies.
inline function broadcast(sp values[], i32 length) {
  let k in [0, length);
  xp const starts_row = ROW_DUTY == DUTY_ROOT || ROW_DUTY == DUTY_RING_FIRST;
  xp const starts_column = COLUMN_DUTY == DUTY_ROOT || COLUMN_DUTY == DUTY_RING_FIRST;
  xp const is_root = starts_row && starts_column;
  xp const is_alone = ROW_ROLE == 0 && COLUMN_ROLE == 0;  // A grid of one PE has no one to tell.

  if (!is_root)       ∀k values[k] <- fanout[];
  else if (!is_alone) ∀k fanout[] <- values[k];
}

// Gives every PE the sum of all their values, the same to the last bit.
inline function allreduce_sum(sp values[], i32 length) {
  xp const is_tree = ROW_DUTY < DUTY_RING_FIRST && COLUMN_DUTY < DUTY_RING_FIRST;

  reduce_sum(values, length);
  if (is_tree) broadcast(values, length);  // A ring has given the sum to every PE already.
}

// This PE's part in one row or column. `id` is the register that counts along that line.
inline function sum_along_line(sp values[], i32 length, i32 role, xp id[],
                               socket even, socket odd) {
  // The only place that takes a whole role apart. All three are constants, so only one of the calls
  // below is compiled.
  i32 const count = role / 100;
  i32 const parity = role / 10 % 10;
  i32 const duty = role % 10;

  // In a ring, `even` leads from each PE to the next, and `odd` from the last back to the first.
  if (duty == DUTY_RING_FIRST)       ring_sum(values, length, count, id[0], odd, even);
  else if (duty == DUTY_RING_MIDDLE) ring_sum(values, length, count, id[0], even, even);
  else if (duty == DUTY_RING_LAST)   ring_sum(values, length, count, id[0], even, odd);
  // In a tree, a PE at an even depth receives on `even` and sends on `odd`. Its parent and its
  // children are at odd depths, and do the opposite.
  else if (parity == 0)              tree_sum(values, length, count, duty, even, odd);
  else                               tree_sum(values, length, count, duty, odd, even);
}
