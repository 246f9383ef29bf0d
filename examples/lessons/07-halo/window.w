// Adds each point of a line to its two neighbours. Beyond the ends the line is zero.
xp param W, B;
sp socket rightward, leftward;
import id_registers;

sp points[B], sums[B];
sp u[B + 2];  // The points, with a halo of one on each side.

main {
  let i in [0, B);
  forall i u[i + 1] = points[i];

  phase "exchange" parallel {
    if (column_id[0] < W - 1)  rightward[] <- u[B];
    if (column_id[0] > 0)      leftward[] <- u[1];
    if (column_id[0] > 0)      u[0] <- rightward[];
    if (column_id[0] < W - 1)  u[B + 1] <- leftward[];
  }
  phase "update" {
    forall i sums[i] = u[i] + u[i + 1];
    forall i sums[i] += u[i + 2];
  }
}
