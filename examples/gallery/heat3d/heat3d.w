// Heat spreading through a box whose faces are held at zero, by a seven-point stencil:
//
//   u += rate * (left + right + below + above + front + back - 6 u)
//
// A PE holds one column of points along z. Two neighbours of a point are in its own memory, and
// the other four are on other PEs, so each step sends the whole column four ways.
xp param DEPTH, STEPS;
sp socket rightward, leftward, upward, downward;

sp rate;          // Stable up to 1/6.
sp u[DEPTH + 2];  // The two ends stay zero.
sp change[DEPTH];

let z ∈ [0, DEPTH);

main {
  ∀step ∈ [0, STEPS) {
    phase "gather" parallel {
      ∀z rightward[] ← u[z + 1];
      ∀z leftward[] ← u[z + 1];
      ∀z upward[] ← u[z + 1];
      ∀z downward[] ← u[z + 1];

      // The neighbours' columns are added straight from the fabric, and need no halo. One thread
      // adds them all, because the order of a floating-point sum must not depend on timing.
      {
        ∀z change[z] ← u[z] + u[z + 2];
        ∀z change[z] += rightward[];
        ∀z change[z] += leftward[];
        ∀z change[z] += upward[];
        ∀z change[z] += downward[];
      }
    }
    phase "update" {
      ∀z change[z] -= 6 * u[z + 1];
      ∀z u[z + 1] += rate * change[z];
    }
  }
}
