// Every PE tests the same total, so all of them leave the loop after the same sweep.
import halo;              // exchange_halo(u)
import sweep;             // sweep(u), which returns this PE's part of the residual
import scalar_allreduce;  // allreduce(value), which returns the sum over all PEs

sp u[BY + 2][BX + 2];
sp tol2;
xp sweeps;

main {
  forever {
    exchange_halo(u);
    sp change = sweep(u);
    sweeps += 1;
    if (allreduce(change) <= tol2) break;
  }
}
