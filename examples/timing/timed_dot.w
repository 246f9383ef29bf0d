// A dot product over the whole grid, for dot-product.csv. Each PE works out 32 partial sums. They
// are added up along the rows and then down the first column, each time first within groups of
// PEs and then among the groups' leaders. The root adds the 32 totals and tells everyone.
//
// The figures measure scalar code. So the sums travel one at a time, and a PE tests its role anew
// for each of them.

import id_registers;
import timestamp;

xp param SIDE;   // PEs along each side of the grid.
xp param GROUP;  // PEs in a group.

xp const SUMS = 32, TERMS = 32;

sp socket leftward, downward, news;
sp socket left_to_even, left_to_odd, down_to_even, down_to_odd;

sp a[SUMS * TERMS], b[SUMS * TERMS];
sp sums[SUMS];
sp tree[SUMS];  // The root's pairwise sums: node n has the children 2n and 2n + 1.

// The host reads these: the result, four moments on a clock that all PEs share, and two durations.
sp result[1];
u32 started, grouped, reduced, ended;
u32 first_stage, second_stage;

function add_in_group(xp place, xp size, socket link) {
  if (size > 1) ∀s in [0, SUMS) {
    if (place != size - 1) {
      sp theirs = link[];
      sums[s] += theirs;
    }
    if (place != 0) link[] <- sums[s];
  }
}

// A leader's router takes one color in and sends another out, so the two alternate along the line.
function add_among_leaders(xp group, xp groups, socket to_even, socket to_odd) {
  if (groups > 1) ∀s in [0, SUMS) {
    if (group != groups - 1) {
      sp theirs;
      if ((group & 1) == 0) theirs = to_even[]; else theirs = to_odd[];
      sums[s] += theirs;
    }
    if (group != 0) {
      if ((group & 1) == 1) to_even[] <- sums[s]; else to_odd[] <- sums[s];
    }
  }
}

function add_level(xp nodes) { ∀n in [nodes, 2 * nodes) tree[n] = tree[2 * n] + tree[2 * n + 1]; }

// The published root, too, copies its total three times before it sends it.
function add_up_and_announce() {
  ∀n in [0, 16) tree[16 + n] = sums[2 * n] + sums[2 * n + 1];
  add_level(8);
  add_level(4);
  add_level(2);
  add_level(1);
  tree[0] = tree[1];
  sums[0] = tree[0];
  result[0] = sums[0];
  news[] <- result[0];
}

function measure(xp x, xp y, xp is_root) {
  xp size = GROUP, groups = SIDE / GROUP;
  xp x_place = x % GROUP, x_group = x / GROUP;
  xp y_place = y % GROUP, y_group = y / GROUP;
  u16 signal[3], times[4][3];

  // The root's signal gives each PE a moment to count from.
  if (!is_root) result[0] = news[];
  timestamp(signal);
  if (is_root) news[] <- 0.0;

  timestamp(times[0]);
  ∀s in [0, SUMS) {
    sums[s] = 0.0;
    ∀t in [0, TERMS) sums[s] += a[s * TERMS + t] * b[s * TERMS + t];
  }
  add_in_group(x_place, size, leftward);

  timestamp(times[1]);
  if (x_place == 0) add_among_leaders(x_group, groups, left_to_even, left_to_odd);
  if (x == 0) add_in_group(y_place, size, downward);
  if (x == 0) if (y_place == 0) add_among_leaders(y_group, groups, down_to_even, down_to_odd);

  timestamp(times[2]);
  if (is_root) add_up_and_announce(); else result[0] = news[];
  timestamp(times[3]);

  // The source lines the clocks up by taking the signal to need one cycle for each hop.
  u32 hops = column_id[0] + row_id[0];
  started = hops + elapsed(signal, times[0]);
  grouped = hops + elapsed(signal, times[1]);
  reduced = hops + elapsed(signal, times[2]);
  ended = hops + elapsed(signal, times[3]);
  first_stage = grouped - started;
  second_stage = reduced - grouped;
}

main {
  xp x = column_id[0], y = row_id[0];

  ∀k in [0, SUMS * TERMS) a[k] = 0.5;
  ∀k in [0, SUMS * TERMS) b[k] = 2.0;
  start_counter();

  // Deciding this here keeps the test out of the timed part.
  if (x + y == 0) measure(x, y, 1); else measure(x, y, 0);
  assert(result[0] == 1.0 * SIDE * SIDE * SUMS * TERMS);
}
