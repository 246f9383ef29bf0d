// Only the total is the same on every PE, so only the total may decide when to stop.
import scalar_allreduce;

sp error, residual;
xp steps;

main {
  xp done;
  while (!done) {
    error *= 0.5;
    steps += 1;
    residual = allreduce(error);
    done = residual <= 1;
  }
}
