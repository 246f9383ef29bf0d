// Conjugate gradients with one sum over the grid an iteration, after Ghysels and Vanroose, "Hiding
// global synchronization latency in the preconditioned Conjugate Gradient algorithm" (2014).
//
// Three more vectors let both of an iteration's numbers be summed together, before its stencil is
// needed. So the stencil runs while the sum is on its way. The extra arithmetic pays only on a large
// grid, where a sum takes long.

import "solvers/krylov";

// Recurrences keep these, and rounding parts each from the product that it stands for. So they are
// worked out anew after this many iterations: s and z while a sum is on its way, and w before it.
u32 const REFRESH_EVERY = 2;
sp w[BY + 2][BX + 2];  // A r
sp s[BY + 2][BX + 2];  // A p
sp z[BY][BX];          // A s
sp q[BY][BX];          // A w

// Sets q to A v. It exchanges one direction at a time, which leaves microthreads for the sum.
inline function multiply(sp v[BY + 2][BX + 2]) {
  phase "exchange" {
    parallel {
      ∀i rightward[] <- v[i + 1][BX];
      ∀i leftward[] <- v[i + 1][1];
      ∀i v[i + 1][0] <- rightward[];
      ∀i v[i + 1][BX + 1] <- leftward[];
    }
    parallel {
      ∀j upward[] <- v[BY][j + 1];
      ∀j downward[] <- v[1][j + 1];
      ∀j v[0][j + 1] <- upward[];
      ∀j v[BY + 1][j + 1] <- downward[];
    }
  }
  phase "stencil" apply_stencil(v, q);
}

function refresh_w() {
  multiply(r);
  ∀i ∀j w[i + 1][j + 1] = q[i][j];
}

function refresh_s_and_z() {
  multiply(p);
  ∀i ∀j s[i + 1][j + 1] = q[i][j];
  multiply(s);
  ∀i ∀j z[i][j] = q[i][j];
}

// Leaves r · r and w · r in `sums`, and A w in q.
inline function sum_behind_stencil() {
  xp refreshes = restarts || sweeps % REFRESH_EVERY == 0;

  if (refreshes) refresh_w();
  phase "update" {
    ∀i ∀j sums[0] = ∑ r[i + 1][j + 1] * r[i + 1][j + 1];
    ∀i ∀j sums[1] = ∑ w[i + 1][j + 1] * r[i + 1][j + 1];
  }
  parallel {
    phase "allreduce" sum_over_grid(sums, 2);
    {
      if (refreshes) refresh_s_and_z();
      multiply(w);
    }
  }
}

// The standard form divides gamma by p · A p, which would take a second sum. As p = r + beta p', and
// p is conjugate to the last direction p', that product is also delta - beta gamma / last_alpha,
// where delta is w · r.
sp last_alpha = 1;

inline function take_step(sp delta, sp beta) {
  sp alpha = gamma / (delta - beta * gamma / last_alpha);
  if (!(alpha > 0 && alpha < infinity)) {
    break_down();
    return;
  }
  last_alpha = alpha;
  p_squares = gamma + beta * beta * p_squares;
  phase "update" {
    ∀i ∀j z[i][j] = q[i][j] + beta * z[i][j];
    ∀i ∀j s[i + 1][j + 1] = w[i + 1][j + 1] + beta * s[i + 1][j + 1];
    ∀i ∀j p[i + 1][j + 1] = r[i + 1][j + 1] + beta * p[i + 1][j + 1];
    move_field(alpha);
    ∀i ∀j r[i + 1][j + 1] -= alpha * s[i + 1][j + 1];
    ∀i ∀j w[i + 1][j + 1] -= alpha * z[i][j];
  }
  count_step();
}

// This form learns a step's gamma only in the next iteration, so that is where it may review.
inline function iterate() {
  sum_behind_stencil();
  sp beta = restarts ? 0 : sums[0] / gamma, delta = sums[1];
  gamma = sums[0];
  if (restarts) {
    restarts = 0;
  } else if (is_due_for_review()) {
    review();
    if (stop != RUNNING || restarts) return;  // A restart changes r, and so the sums.
  }
  take_step(delta, beta);
}

main {
  if (params.maxit == 0) stop = MAXIT;
  while (stop == RUNNING) {
    if (gamma == 0 && !restarts) review();  // At the start, and after a breakdown.
    else iterate();
  }
  finish();
}
