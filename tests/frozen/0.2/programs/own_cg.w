// Conjugate gradients, in the standard form. An iteration needs two sums over the whole grid, and
// neither can start before the other has ended, so on a large grid the PEs mostly wait.

import "solvers/krylov";

sp s[BY][BX];  // A p

inline function iterate(sp beta) -> sp {
  phase "update" ∀i ∀j p[i + 1][j + 1] = r[i + 1][j + 1] + beta * p[i + 1][j + 1];
  p_squares = gamma + beta * beta * p_squares;
  phase "exchange" exchange_halo(p);
  phase "stencil" apply_stencil(p, s);
  phase "update" ∀i ∀j sums[0] = ∑ p[i + 1][j + 1] * s[i][j];
  phase "allreduce" sum_over_grid(sums, 1);

  sp alpha = gamma / sums[0];
  if (!(alpha > 0 && alpha < infinity)) {
    break_down();
    return 0;
  }
  phase "update" {
    move_field(alpha);
    ∀i ∀j r[i + 1][j + 1] -= alpha * s[i][j];
    ∀i ∀j sums[0] = ∑ r[i + 1][j + 1] * r[i + 1][j + 1];
  }
  phase "allreduce" sum_over_grid(sums, 1);
  count_step();

  sp next_beta = sums[0] / gamma;
  gamma = sums[0];
  return next_beta;
}

main {
  sp beta;  // How much of the last direction the next one keeps.

  if (params.maxit == 0) stop = MAXIT;
  while (stop == RUNNING) {
    if (is_due_for_review()) {
      review();
      if (stop != RUNNING) break;
      if (restarts) beta = 0;
      restarts = 0;
    }
    beta = iterate(beta);
  }
  finish();
}
