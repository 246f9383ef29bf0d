// Jacobi sweeps for the Poisson equation. Each PE holds a block of BY rows by BX columns.
//
// A sweep has three phases. The PEs exchange the edges of their blocks, update every point from
// its four neighbours, and add up the squared changes. All of them get the same total, so all of
// them stop after the same sweep.

import halo;              // BX, BY and exchange_halo()
import scalar_allreduce;  // W, H and allreduce()

i32 param CHECK_EVERY = 1;  // Sweeps from one test of convergence to the next.

xp const RUNNING = 0, CONVERGED = 1, MAXIT = 2, DIVERGED = 3;

// The host sets these before the run.
struct params_t {
  sp tol2;    // Stop once the residual is no more than this,
  u32 maxit;  // or after this many sweeps.
};
struct params_t params;
sp u[BY + 2][BX + 2];  // The block, inside a halo one point wide. Rows count upward.
sp f[BY][BX];          // The source term.

// The host reads these after the run, and `u`.
u32 sweeps;
xp stop;
sp residual;

sp v[BY][BX];   // Four times the new block.
sp du[BY][BX];  // The change that this sweep made.

// Sweeps the block once, and returns the sum of its squared changes. A statement with a single
// operation becomes one vector instruction, so the stencil is spelt out an addition at a time.
function update() -> sp {
  let i in [0, BY);
  let j in [0, BX);
  sp change;

  ∀i ∀j v[i][j] = u[i][j + 1] + u[i + 2][j + 1];
  ∀i ∀j v[i][j] += u[i + 1][j];
  ∀i ∀j v[i][j] += u[i + 1][j + 2];
  ∀i ∀j v[i][j] += f[i][j];
  ∀i ∀j du[i][j] = u[i + 1][j + 1];
  ∀i ∀j u[i + 1][j + 1] = 0.25 * v[i][j];
  ∀i ∀j du[i][j] = u[i + 1][j + 1] - du[i][j];
  ∀i ∀j change = ∑ du[i][j] * du[i][j];
  return change;
}

main {
  sp change;

  while (stop == RUNNING && sweeps < params.maxit) {
    phase "exchange" exchange_halo(u);
    phase "update" change = update();
    sweeps += 1;

    if (sweeps % CHECK_EVERY == 0 || sweeps == params.maxit) {
      phase "allreduce" residual = allreduce(change);
      if (residual <= params.tol2) stop = CONVERGED;
      if (residual != residual) stop = DIVERGED;  // Only a NaN differs from itself.
    }
  }
  if (stop == RUNNING) stop = MAXIT;
}
