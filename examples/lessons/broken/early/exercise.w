// Halves an error on every PE until the errors add up to 1 or less.
import scalar_allreduce;

sp error, residual;
xp steps;

main {
  xp done;
  while (!done) {
    error *= 0.5;
    steps += 1;
    residual = allreduce(error);
    done = error <= 1;
  }
}
