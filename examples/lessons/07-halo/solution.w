// A stencil that reaches two points needs a halo that is two points deep.
xp param W, B;
sp socket rightward, leftward;
import id_registers;

sp points[B], sums[B];
sp u[B + 4];  // The points, with a halo of two on each side.

main {
  let i in [0, B), h in [0, 2);
  forall i u[i + 2] = points[i];

  parallel {
    if (column_id[0] < W - 1)  forall h rightward[] <- u[B + h];
    if (column_id[0] > 0)      forall h leftward[] <- u[2 + h];
    if (column_id[0] > 0)      forall h u[h] <- rightward[];
    if (column_id[0] < W - 1)  forall h u[B + 2 + h] <- leftward[];
  }

  forall offset in [0, 5) forall i sums[i] += u[i + offset];
}
