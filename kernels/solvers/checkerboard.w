// Updates the points of one color of the checkerboard: a point is red if its row plus its column is
// even. The importer supplies BX and BY.

import solver_state;

xp param SOR = 0;
sp param OMEGA = 1.0;  // SOR moves a point this many times as far as Gauss-Seidel would.

xp const RED = 0, BLACK = 1;

// The points of one color form two lattices, one in the block's even rows and one in its odd rows.
xp const LATTICE_ROWS = (BY + 1) / 2, LATTICE_COLUMNS = (BX + 1) / 2;
sp v[LATTICE_ROWS][LATTICE_COLUMNS];

sp du[BY][BX];  // The change that this sweep made.
sp flat_du[BY * BX] address(&du);

// Updates every second point of every second row, from row r and column c of the block.
function relax(xp r, xp c) {
  let i in [0, (BY - r + 1) / 2);
  let j in [0, (BX - c + 1) / 2);

  ∀i ∀j v[i][j] = u[2*i + r][2*j + c + 1] + u[2*i + r + 2][2*j + c + 1];
  ∀i ∀j v[i][j] += u[2*i + r + 1][2*j + c];
  ∀i ∀j v[i][j] += u[2*i + r + 1][2*j + c + 2];
  ∀i ∀j v[i][j] += f[2*i + r][2*j + c];
  ∀i ∀j v[i][j] *= 0.25;
  if (SOR) {
    ∀i ∀j v[i][j] -= u[2*i + r + 1][2*j + c + 1];
    ∀i ∀j v[i][j] = u[2*i + r + 1][2*j + c + 1] + OMEGA * v[i][j];
  }
  ∀i ∀j du[2*i + r][2*j + c] = v[i][j] - u[2*i + r + 1][2*j + c + 1];
  ∀i ∀j u[2*i + r + 1][2*j + c + 1] = v[i][j];
}

// With an odd block size, the color of the block's first point differs from PE to PE.
// These are the id registers. They count from the shore's corner, so the grid's first PE is (1, 1).
xp pe_y[1] address(0x7c45), pe_x[1] address(0x7c46);
xp first_color = ((pe_x[0] - 1) * (BX % 2) + (pe_y[0] - 1) * (BY % 2)) % 2;

inline function update(xp color) {
  xp c = color ^ first_color;  // The first column of that color, in an even row.

  relax(0, c);
  if (BY > 1) relax(1, 1 - c);
}
