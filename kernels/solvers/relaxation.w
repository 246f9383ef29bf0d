// Sweeps until the true residual is small enough, or has stopped falling. The importer supplies
// exchange_halo(), allreduce(), and sweep(), which finds the halo of u fresh and returns the sum of
// the block's squared changes.

import "solvers/true_residual";

// Sweeps are cut into windows. If the highest residual of one is no lower than that of the one
// before, the solver may have reached the floor that rounding sets.
sp highest, highest_before = 1e30;
u32 sweeps_in_window;

function is_only_rounding(sp squares) -> xp {
  let i in [0, BY), j in [0, BX);
  sp own, scale = tolerance.scale;

  ∀i ∀j scratch[i][j] = u[i + 1][j + 1] * scale;
  ∀i ∀j own = ∑ scratch[i][j] * scratch[i][j];
  return squares <= tolerance.rounding * tolerance.rounding * allreduce(own);
}

function watch_for_floor(sp squares) {
  highest = max(highest, squares);
  sweeps_in_window += CHECK_EVERY;
  xp goes_on = sweeps_in_window < tolerance.window;
  if (!goes_on && highest >= highest_before) {
    if (is_only_rounding(squares)) stop = STALLED;
  }

  // A new window starts with no branch, so that every sweep takes the same cycles. Weft can then
  // fast-forward the run, which is many times quicker to simulate.
  highest_before = goes_on * highest_before + (1 - goes_on) * highest;
  highest *= goes_on;
  sweeps_in_window *= goes_on;
}

inline function relax_to_tolerance() {
  sp own, squares, goal, change;

  forever {
    phase "exchange" exchange_halo(u);
    if (sweeps % CHECK_EVERY == 0 || sweeps == params.maxit) {
      phase "measure" own = measure_block();
      phase "allreduce" squares = allreduce(own);
      if (sweeps == 0) goal = goal_from(squares);

      if (!(squares < infinity)) stop = DIVERGED;  // Also true of a NaN.
      else if (squares <= goal) stop = CONVERGED;
      else if (sweeps == params.maxit) stop = MAXIT;
      else watch_for_floor(squares);

      if (params.tol2 >= 0 && sweeps > 0) {
        phase "allreduce" residual = allreduce(change);
        if (residual <= params.tol2) stop = CONVERGED;
      }
      if (stop != RUNNING) break;
    }
    change = sweep();
    sweeps += 1;
  }
  residual = allreduce(change);
}
