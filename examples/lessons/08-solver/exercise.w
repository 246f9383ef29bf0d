// Sweep until the residual of the whole field is no more than tol2, and count the sweeps.
import halo;              // exchange_halo(u)
import sweep;             // sweep(u), which returns this PE's part of the residual
import scalar_allreduce;  // allreduce(value), which returns the sum over all PEs

sp u[BY + 2][BX + 2];
sp tol2;
xp sweeps;

main {
  sweep(u);
  sweeps += 1;
}
