// Red-black Gauss-Seidel sweeps, and successive over-relaxation (SOR).
//
// The field is colored like a checkerboard: a point is red if its row plus its column is even. All
// four neighbours of a point have the other color, so a color can be updated in place, all at once.
// Black must see the new red values, which takes a second exchange.

import halo;              // BX, BY and exchange_halo()
import scalar_allreduce;  // W, H and allreduce()
import solver_state;      // u, f, params, sweeps, stop and residual
import "solvers/checkerboard";  // update(), and the changes that it makes

main {
  sp change;

  while (stop == RUNNING && sweeps < params.maxit) {
    phase "exchange" exchange_halo(u);
    phase "update" update(RED);
    phase "exchange" exchange_halo(u);
    phase "update" {
      update(BLACK);
      ∀k in [0, BY * BX) change = ∑ flat_du[k] * flat_du[k];
    }
    sweeps += 1;

    if (sweeps % CHECK_EVERY == 0 || sweeps == params.maxit) {
      phase "allreduce" residual = allreduce(change);
      if (residual <= params.tol2) stop = CONVERGED;
      if (residual != residual) stop = DIVERGED;  // Only a NaN differs from itself.
    }
  }
  if (stop == RUNNING) stop = MAXIT;
}
