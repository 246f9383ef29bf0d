// Replaces each point, again and again, by a weighted sum of the 3 x 3 points round it.
//
// The corners of a block's halo belong to diagonal neighbours, to which no link leads. They come
// in two hops: the PEs first trade columns, and then trade rows that include the new halo points.
// The grid has no shore, so its outer halo is never written and stays zero.
xp param W, H, BX, BY, STEPS;
sp socket rightward, leftward, upward, downward;
import id_registers;

sp weights[3][3];
sp u[BY + 2][BX + 2];
sp next[BY][BX];

function trade_columns() {
  let y ∈ [1, BY + 1);
  xp has_left = column_id[0] > 0, has_right = column_id[0] < W - 1;
  parallel {
    if (has_left)  ∀y leftward[] ← u[y][1];
    if (has_right) ∀y rightward[] ← u[y][BX];
    if (has_left)  ∀y u[y][0] ← rightward[];
    if (has_right) ∀y u[y][BX + 1] ← leftward[];
  }
}

function trade_rows() {
  let x ∈ [0, BX + 2);
  xp has_below = row_id[0] > 0, has_above = row_id[0] < H - 1;
  parallel {
    if (has_below) ∀x downward[] ← u[1][x];
    if (has_above) ∀x upward[] ← u[BY][x];
    if (has_below) ∀x u[0][x] ← upward[];
    if (has_above) ∀x u[BY + 1][x] ← downward[];
  }
}

function apply_weights() {
  let y ∈ [0, BY), x ∈ [0, BX), dy, dx ∈ [0, 3);
  ∀y, x next[y][x] ← 0;
  ∀dy, dx, y, x next[y][x] += weights[dy][dx] * u[y + dy][x + dx];
  ∀y, x u[y + 1][x + 1] ← next[y][x];
}

main {
  ∀step ∈ [0, STEPS) {
    phase "exchange" {
      trade_columns();
      trade_rows();
    }
    phase "update" apply_weights();
  }
}
