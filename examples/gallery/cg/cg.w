// Solves A x = b by conjugate gradients, where A is the five-point Poisson matrix.
//
// The matrix is never stored: multiplying by it is a halo exchange and a stencil. Each iteration
// also needs two dot products over the whole grid, and every PE waits for both.
import halo;              // BX, BY and exchange_halo()
import scalar_allreduce;  // allreduce()

// The host sets these.
sp b[BY][BX];
sp tol2;   // Stop once the squared norm of the residual is no more than this,
xp maxit;  // or after this many iterations.

// The host reads these.
sp x[BY][BX];
xp iterations;

sp r[BY][BX];          // The residual, b - A x.
sp p[BY + 2][BX + 2];  // The direction of search, inside a halo.
sp Ap[BY][BX];

let i ∈ [0, BY), j ∈ [0, BX);

function multiply() {
  exchange_halo(p);
  ∀i, j Ap[i][j] ← 4 * p[i + 1][j + 1];
  ∀i, j Ap[i][j] -= p[i][j + 1];
  ∀i, j Ap[i][j] -= p[i + 2][j + 1];
  ∀i, j Ap[i][j] -= p[i + 1][j];
  ∀i, j Ap[i][j] -= p[i + 1][j + 2];
}

function squared_residual() -> sp {
  ∀i, j return allreduce(∑ r[i][j] * r[i][j]);
}

main {
  r = b;
  ∀i, j p[i + 1][j + 1] ← r[i][j];
  sp rr = squared_residual();

  while (rr > tol2 && iterations < maxit) {
    sp alpha, rr_before = rr;
    phase "multiply" multiply();
    phase "dot" ∀i, j alpha = rr / allreduce(∑ p[i + 1][j + 1] * Ap[i][j]);

    ∀i, j x[i][j] += alpha * p[i + 1][j + 1];
    ∀i, j r[i][j] -= alpha * Ap[i][j];

    phase "dot" rr = squared_residual();
    sp beta = rr / rr_before;
    ∀i, j p[i + 1][j + 1] ← r[i][j] + beta * p[i + 1][j + 1];
    iterations++;
  }
}
