// Add each point to two neighbours on each side. The halo is never filled: fill it.
xp param W, B;
sp socket rightward, leftward;
import id_registers;

sp points[B], sums[B];
sp u[B + 4];  // The points, with a halo of two on each side.

main {
  let i in [0, B);
  forall i u[i + 2] = points[i];

  forall offset in [0, 5) forall i sums[i] += u[i + offset];
}
