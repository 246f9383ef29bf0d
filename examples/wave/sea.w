// One block of a sea that obeys the wave equation, u'' = c² ∇²u, by the leapfrog scheme:
//
//   next = (now - before) + now + courant2 * (west + east + south + north - 4 now)
//
// Waves are slower in shallow water, so (c dt / dx)² is given for each cell. The scheme is stable
// while that stays under 1/2.
import gauge;
import survey;

xp param BX, BY;  // The block's columns and rows.
xp param STEPS;

// Each is named for the way that its wavelets travel: a PE sends its east edge on `eastward`, and
// on the same socket receives the east edge of the PE to its west.
sp socket eastward, westward, northward, southward;

// The surface at two times, each inside a halo of the neighbours' cells. The host loads both.
sp now[BY + 2][BX + 2];
sp before[BY + 2][BX + 2];

sp courant2[BY][BX];
sp curvature[BY][BX];

let y ∈ [0, BY), x ∈ [0, BX);

// All eight transfers run at once, so none waits for room that only a later one would make.
function exchange_edges() {
  parallel {
    ∀y eastward[] ← now[y + 1][BX];
    ∀y westward[] ← now[y + 1][1];
    ∀x northward[] ← now[BY][x + 1];
    ∀x southward[] ← now[1][x + 1];
    ∀y now[y + 1][0] ← eastward[];
    ∀y now[y + 1][BX + 1] ← westward[];
    ∀x now[0][x + 1] ← northward[];
    ∀x now[BY + 1][x + 1] ← southward[];
  }
}

// One operation a statement makes each of them one vector instruction.
function find_curvature() {
  ∀y, x curvature[y][x] ← now[y + 1][x] + now[y + 1][x + 2];
  ∀y, x curvature[y][x] += now[y][x + 1];
  ∀y, x curvature[y][x] += now[y + 2][x + 1];
  ∀y, x curvature[y][x] -= 4 * now[y + 1][x + 1];
}

// Writes the next surface over the oldest, and then lets the two trade names.
function leap() {
  ∀y, x before[y + 1][x + 1] ← now[y + 1][x + 1] - before[y + 1][x + 1];
  ∀y, x before[y + 1][x + 1] += now[y + 1][x + 1];
  ∀y, x before[y + 1][x + 1] += courant2[y][x] * curvature[y][x];

  u16 newest = before.base;
  before.base = now.base;
  now.base = newest;
}

function highest_cell() -> sp {
  sp highest = now[1][1];
  ∀y, x highest ← max(highest, now[y + 1][x + 1]);
  return highest;
}

main {
  // The host finds `now` where it was declared, which is where an even number of swaps leaves it.
  assert(STEPS % 2 == 0, "STEPS must be even, not", STEPS);

  ∀step ∈ [0, STEPS) {
    phase "exchange" exchange_edges();
    phase "update" {
      find_curvature();
      leap();
    }
    phase "measure" {
      read_gauge(step, now[gauge.row + 1][gauge.column + 1]);
      report_highest(highest_cell());
    }
  }
}
