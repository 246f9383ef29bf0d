// What the two HPCG kernels share. A PE holds a column of Z points, and each point is coupled to
// the 26 round it: two in its own column, and three in each of the eight neighboring columns.
//
// PEs are ordered by rows from the bottom left, so four neighbors are earlier and four are later.
// A column is cut into LANES pieces, which take turns. Messages therefore run a round of turns
// ahead of the PE that needs them.

import id_registers;
import timestamp;

xp param SIDE, Z;
xp const LANES = 4, DEPTH = Z / LANES;

socket to_earlier, to_later;
socket sw, s, se, w, e, nw, n, ne;  // In this order, since the first two queues are deeper.
stream from_sw, from_s, from_se, from_w, from_e, from_nw, from_n, from_ne;

u32 cycles;  // The host reads this.

// The column and its couplings. Both have room at the ends, where the walks run over.
xp const MARGIN = 2;
sp u[Z + 2 * MARGIN];
sp along[2 * Z + 2], across[24 * Z];

let lap in [0, ∞), level in [0, DEPTH), lane in [0, LANES), point in [0, Z);
let j in [0, 2), k in [0, 3);

sp zeros[3], scrap[1];
iterator nobody = ∀lap zeros[0];

// HPCG's matrix has -1 off its diagonal. A PE at the edge reads zeros for a missing neighbor.
function set_up() {
  ∀point u[MARGIN + point] = 1.0;
  ∀i in [0, 2 * Z) along[i] = -1.0;
  ∀i in [0, 24 * Z) across[i] = -1.0;

  from_sw = sw;  from_s = s;  from_se = se;  from_w = w;
  from_ne = ne;  from_n = n;  from_nw = nw;  from_e = e;
  if (column_id[0] == 0)        { from_sw = nobody;  from_w = nobody;  from_nw = nobody; }
  if (column_id[0] == SIDE - 1) { from_se = nobody;  from_e = nobody;  from_ne = nobody; }
  if (row_id[0] == 0)           { from_sw = nobody;  from_s = nobody;  from_se = nobody; }
  if (row_id[0] == SIDE - 1)    { from_nw = nobody;  from_n = nobody;  from_ne = nobody; }
  start_counter();
}

// A point's 26 terms are one chained sum. This opens it, with the points below and above.
inline function open_sum(iterator values, iterator weights) {
  sp unused;
  [[dot.load(off)]] ∀j unused = ∑ values[] * weights[];
}

inline function add_column(stream from, iterator weights) {
  sp unused;
  [[dot.state(on), dot.load(off)]] ∀k unused = ∑ from[] * weights[];
}

inline function close_sum(stream from, iterator weights) -> sp {
  sp total;
  [[dot.state(on)]] ∀k total = ∑ from[] * weights[];
  return total;
}

// The rest of the sum, for a pass that goes up the order or down it. The neighbor whose values
// are the last to be ready comes last.
inline function sum_going_up(iterator weights) -> sp {
  add_column(from_e, weights);   add_column(from_nw, weights);
  add_column(from_n, weights);   add_column(from_ne, weights);
  add_column(from_sw, weights);  add_column(from_s, weights);
  add_column(from_se, weights);
  return close_sum(from_w, weights);
}

inline function sum_going_down(iterator weights) -> sp {
  add_column(from_w, weights);   add_column(from_se, weights);
  add_column(from_s, weights);   add_column(from_sw, weights);
  add_column(from_ne, weights);  add_column(from_n, weights);
  add_column(from_nw, weights);
  return close_sum(from_e, weights);
}

// The neighbors that send ahead end with a round of messages that no point needs. The source takes
// each by an addition, which is slower than a copy.
inline function drain(stream a, stream b, stream c, stream d) {
  ∀lane {
    ∀k scrap[0] = a[] + zeros[k];
    ∀k scrap[0] = b[] + zeros[k];
    ∀k scrap[0] = c[] + zeros[k];
    ∀k scrap[0] = d[] + zeros[k];
  }
}

// The published times come from a log of the counter, and include the making of one entry.
u16 times[2][3];
xp entries;

function log_time() {
  ∀k times[entries][k] = counter[k];
  entries += 1;
}
