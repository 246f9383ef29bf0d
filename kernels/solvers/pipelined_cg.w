// Conjugate gradients with one sum over the grid an iteration, after Ghysels and Vanroose, "Hiding
// global synchronization latency in the preconditioned Conjugate Gradient algorithm" (2014).
//
// Three more vectors let both of an iteration's numbers be summed together, before its stencil is
// needed. So the stencil runs while the sum is on its way, and costs next to nothing.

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

inline function take_step(sp alpha, sp beta) {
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

main {
  sp alpha = 1;

  if (params.maxit == 0) stop = MAXIT;
  else review();
  while (stop == RUNNING) {
    sp last_gamma = gamma;
    sum_behind_stencil();
    sp delta = sums[1], beta = restarts ? 0 : sums[0] / last_gamma;
    xp is_new = restarts;
    gamma = sums[0];
    restarts = 0;

    // A review that restarts has changed r, so the sums are taken again.
    if (!is_new && is_due_for_review()) review();
    if (stop == RUNNING && !restarts) {
      alpha = gamma / (delta - beta * gamma / alpha);
      if (alpha > 0 && alpha < infinity) {
        take_step(alpha, beta);
      } else {
        break_down();
        alpha = 1;
        if (stop == RUNNING) review();
      }
    }
  }
  finish();
}
