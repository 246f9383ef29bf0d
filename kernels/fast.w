// The sweeps of jacobi.w, bit for bit, in far fewer cycles.
//
// On a large grid the lesson spends most of a sweep waiting for the residual. Here a PE sends its
// part of the residual and goes straight on to the next sweep, keeping a copy of the block. If the
// total then says that the field had converged, the PE takes that one sweep back.

import fast_halo;     // BX, BY and exchange_halo()
import sum_tree;      // contribute() and the socket `total`
import solver_state;  // u, f, params, sweeps, stop and residual

sp old[BY][BX];  // The block before the latest sweep.
sp v[BY][BX];    // Four times the new block, and then the change.

// A vector instruction pays for whole groups of elements in each row, and a sum pays to start each
// row too. So where no halo is in the way, the block is viewed as one long row.
sp flat_v[BY * BX] address(&v);
sp flat_f[BY * BX] address(&f);

let i in [0, BY), j in [0, BX), k in [0, BY * BX);

inline function update() {
  ∀i ∀j v[i][j] = u[i][j + 1] + u[i + 2][j + 1];
  ∀i ∀j v[i][j] += u[i + 1][j];
  ∀i ∀j v[i][j] += u[i + 1][j + 2];
  ∀k flat_v[k] += flat_f[k];
  ∀i ∀j old[i][j] = u[i + 1][j + 1];
  ∀i ∀j u[i + 1][j + 1] = 0.25 * v[i][j];
}

inline function squared_change() -> sp {
  sp change;

  ∀i ∀j v[i][j] = u[i + 1][j + 1] - old[i][j];
  ∀k change = ∑ flat_v[k] * flat_v[k];
  return change;
}

inline function take_back_sweep() {
  ∀i ∀j u[i + 1][j + 1] = old[i][j];
  sweeps -= 1;
}

main {
  xp const always = CHECK_EVERY == 1;  // Lets the compiler drop the tests of `tested`.
  sp tol2 = params.tol2, change;
  u32 maxit = params.maxit;
  xp tested, was_tested;  // Whether this sweep's residual is summed; whether the last one's was.

  while (sweeps < maxit) {
    sweeps += 1;
    tested = always ? 1 : sweeps % CHECK_EVERY == 0 || sweeps == maxit;

    phase "exchange" exchange_halo(u);
    phase "update" {
      update();
      if (always ? 1 : tested) change = squared_change();
    }
    phase "allreduce" {
      if (always ? 1 : tested) contribute(change);
      if (was_tested) {
        residual = total[];
        if (!(residual > tol2)) {  // Also true of a NaN.
          take_back_sweep();
          if (tested) change = total[];  // Leaves no wavelet in the fabric.
          break;
        }
      }
      if (sweeps == maxit) residual = total[];
    }
    was_tested = tested;
  }

  stop = MAXIT;
  if (sweeps && residual <= tol2) stop = CONVERGED;
  if (residual != residual) stop = DIVERGED;
}
