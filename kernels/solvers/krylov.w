// What both forms of conjugate gradients share: their vectors, and when to stop.
//
// They keep the residual r by a recurrence, which rounding parts from the true one: r goes on falling
// when the field has stopped improving. So r only says when to look. Whenever it has fallen to a
// quarter, or seems small enough, the PEs measure the true residual, and only that can say CONVERGED.
// If r has fallen far below the truth, they start again from the truth. If that gains nothing, they
// have stalled.

import halo, "solvers/grid_sums", "solvers/true_residual";

// Ratios of squared norms, as gamma is one.
sp const A_QUARTER = 0.25 * 0.25, AN_EIGHTH = 0.125 * 0.125;
sp const A_TENTH_LESS = 0.9 * 0.9, A_LITTLE_LESS = 0.96;

// These two are in units of `tolerance.scale`.
sp r[BY + 2][BX + 2];  // The residual.
sp p[BY + 2][BX + 2];  // The direction of the next step.

sp owed[BY][BX];  // What rounding has kept out of u.

sp sums[2];
sp gamma;      // r · r, over the whole grid.
sp p_squares;  // p · p, likewise. It needs no sum, since r is at right angles to the last p.
sp look_at;    // The truth is measured once gamma is down to this,
sp test_at;    // or to this after a sweep that CHECK_EVERY lets end the run.
sp goal, restarted_at = infinity;
xp restarts;  // Set by review(): r is new, and there is no last direction.

let i in [0, BY), j in [0, BX);

// u takes hundreds of small steps, and rounding each would leave many times the error of rounding
// once. So what one step loses is carried into the next, which is Kahan's summation.
inline function move_field(sp alpha) {
  sp length = alpha / tolerance.scale;

  ∀i ∀j owed[i][j] += length * p[i + 1][j + 1];
  ∀i ∀j scratch[i][j] = u[i + 1][j + 1];
  ∀i ∀j u[i + 1][j + 1] += owed[i][j];
  ∀i ∀j scratch[i][j] -= u[i + 1][j + 1];
  ∀i ∀j owed[i][j] += scratch[i][j];
  residual = length * p_squares * length;
}

function restart(sp squares) {
  ∀i ∀j r[i + 1][j + 1] = truth[i][j];
  ∀i ∀j owed[i][j] = 0;
  gamma = squares;
  restarted_at = squares;
  restarts = 1;
}

inline function is_tested() -> xp { return sweeps % CHECK_EVERY == 0 || stop == MAXIT; }

// Measures the true residual, and then stops, restarts or goes on. A gamma of 0, as at the start and
// after a breakdown, is adrift like any other that is far below the truth.
function review() {
  phase "measure" {
    exchange_halo(u);
    sums[0] = measure_block();
    sum_over_grid(sums, 1);
  }
  sp squares = sums[0];
  if (restarted_at == infinity) goal = goal_from(squares);

  xp is_met = squares <= goal;
  xp is_adrift = !(gamma > AN_EIGHTH * squares);
  xp is_stuck = is_adrift && !is_met && squares > A_TENTH_LESS * restarted_at;
  if (!(squares < infinity)) stop = DIVERGED;
  else if (is_met && is_tested()) stop = CONVERGED;
  else if (is_stuck && (goal >= 0 || params.tol2 >= 0)) stop = STALLED;
  else if (is_adrift) restart(squares);

  look_at = A_QUARTER * gamma;
  test_at = goal;
  // Where r has promised too much, it must fall by as much as the field fell short.
  if (gamma <= goal && !is_met) test_at = gamma * min(goal / squares, A_LITTLE_LESS);
}

// Applies `tol2` and `maxit`.
function count_step() {
  sweeps += 1;
  if (sweeps == params.maxit) stop = MAXIT;
  if (residual <= params.tol2 && is_tested()) stop = CONVERGED;
}

// There is no step to take along p. If that is because the field is exact, it counts as one of length
// 0. Otherwise rounding is to blame, and the next review restarts.
function break_down() {
  gamma = 0;
  residual = 0;
  count_step();
}

function is_due_for_review() -> xp {
  return gamma <= look_at || (gamma <= test_at && is_tested());
}

// The last steps may have reached the tolerance just as `maxit` ended the run.
function finish() {
  if (stop != MAXIT || tolerance.rtol < 0) return;
  review();
  if (stop == STALLED) stop = MAXIT;
}
