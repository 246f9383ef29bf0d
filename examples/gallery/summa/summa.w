// One PE of a SUMMA matrix multiply. It holds one block of each of A, B and C.
//
// In turn k, the k-th PE of each row broadcasts its block of A, and the k-th PE of each column its
// block of B. Every PE adds the product of the two to its block of C.
xp param P, N;
sp socket rightward, leftward, upward, downward;
import id_registers;

sp A[N][N], B[N][N], C[N][N];
sp shared_a[N][N], shared_b[N][N];

let i, j, k ∈ [0, N);

// Gives `shared` the block of the PE whose turn it is, on every PE of one line.
function broadcast(sp own[N][N], sp shared[N][N], xp turn, xp me, socket forward, socket back) {
  if (turn < me) {
    ∀i, j shared[i][j] ← forward[];
  } else if (turn > me) {
    ∀i, j shared[i][j] ← back[];
  } else {
    if (me < P - 1) {
      // Speaking is two positions on. The PE before gives the other step, sooner or later.
      if (me > 0) forward.flip;
      ∀i, j forward[] ← own[i][j];
      // It travels behind the block: it silences this PE's router and lets the next PE speak.
      forward[] ← control(advance, advance);
    }
    if (me > 0) ∀i, j back[] ← own[i][j];
    back.flip;
    back.flip;
    shared = own;
  }
}

main {
  ∀turn ∈ [0, P) {
    phase "broadcast" parallel {
      broadcast(A, shared_a, turn, column_id[0], rightward, leftward);
      broadcast(B, shared_b, turn, row_id[0], upward, downward);
    }
    // With j innermost this is one vector instruction, and no dot product.
    phase "multiply" ∀i, k, j C[i][j] += shared_a[i][k] * shared_b[k][j];
  }
}
