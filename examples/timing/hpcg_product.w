// HPCG's sparse product, v = A u. No PE waits for another's results, so the time is the same on a
// grid of any size.

import hpcg_column;

sp diagonal[Z], v[Z];

iterator diagonals = ∀lap ∀level ∀lane diagonal[lane * DEPTH + level];
iterator results   = ∀lap ∀level ∀lane v[lane * DEPTH + level];
iterator centers   = ∀lap ∀level ∀lane u[MARGIN + lane * DEPTH + level];
iterator sides     = ∀lap ∀level ∀lane ∀j u[MARGIN + lane * DEPTH + level + 2 * j - 1];
iterator these     = ∀lap ∀level ∀lane ∀k u[MARGIN + lane * DEPTH + level + k - 1];
iterator next      = ∀lap ∀level ∀lane ∀k u[MARGIN + lane * DEPTH + level + k];
iterator along_weights  = ∀i in [0, 2 * Z) along[i];
iterator across_weights = ∀i in [0, 24 * Z) across[i];

function multiply() {
  // The published time includes clearing the accumulator, by a sum of zeros, and the result.
  sp others, own[1];
  ∀k others = ∑ zeros[k] * zeros[k];
  ∀point v[point] = 0.0;

  ∀lane ∀k to_earlier[] <- u[MARGIN + lane * DEPTH + k - 1];
  ∀point {
    ∀k to_later[] <- these[];
    ∀k to_earlier[] <- next[];
    open_sum(sides, along_weights);
    others = sum_going_up(across_weights);
    own[0] = diagonals[] * centers[];
    results[] = others + own[0];
  }
  drain(from_e, from_nw, from_n, from_ne);
}

main {
  ∀point diagonal[point] = 26.0;
  set_up();

  log_time();
  multiply();
  log_time();
  cycles = elapsed(times[0], times[1]);
}
