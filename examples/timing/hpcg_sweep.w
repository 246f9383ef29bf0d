// HPCG's symmetric Gauss-Seidel sweep for A u = f: a pass up the order of the points, and a pass
// back down. A point needs the new values of those before it, so a pass crosses the grid as a wave.

import hpcg_column;

sp f[Z], reciprocal[Z];  // The right-hand side, and 1 over the diagonal.

// A pass starts at point FIRST of the column, and STEP is 1 or -1. The two passes have twelve
// iterators of several levels, which is more than the core has registers for.
function pass(xp FIRST, xp STEP, socket ahead, socket behind) {
  xp const START = MARGIN + FIRST;
  iterator sources = ∀lap ∀level ∀lane f[FIRST + STEP * (lane * DEPTH + level)];
  iterator scales  = ∀lap ∀level ∀lane reciprocal[FIRST + STEP * (lane * DEPTH + level)];
  iterator centers = ∀lap ∀level ∀lane u[START + STEP * (lane * DEPTH + level)];
  iterator sides   = ∀lap ∀level ∀lane ∀j u[START + STEP * (lane * DEPTH + level + 2 * j - 1)];
  iterator these   = ∀lap ∀level ∀lane ∀k u[START + STEP * (lane * DEPTH + level + k - 1)];
  iterator next    = ∀lap ∀level ∀lane ∀k u[START + STEP * (lane * DEPTH + level + k)];
  // All couplings are equal, so both passes can read them in one order.
  iterator along_weights  = ∀i in [0, 2 * Z) along[i];
  iterator across_weights = ∀i in [0, 24 * Z) across[i];
  sp rest[1];

  ∀lane ∀k behind[] <- u[START + STEP * (lane * DEPTH + k - 1)];

  // Going up, each sum is opened early: before the messages of the point before it.
  if (STEP > 0) open_sum(sides, along_weights);
  ∀point {
    if (STEP < 0) open_sum(sides, along_weights);
    sp others;
    if (STEP > 0) others = sum_going_up(across_weights);
    else others = sum_going_down(across_weights);
    rest[0] = sources[] - others;
    centers[] = rest[0] * scales[];
    if (STEP > 0) open_sum(sides, along_weights);
    ∀k ahead[] <- these[];
    ∀k behind[] <- next[];
  }
}

main {
  ∀point f[point] = 1.0;
  ∀point reciprocal[point] = 1.0 / 26.0;
  set_up();

  log_time();
  pass(0, 1, to_later, to_earlier);
  drain(from_e, from_nw, from_n, from_ne);
  pass(Z - 1, -1, to_earlier, to_later);
  drain(from_w, from_se, from_s, from_sw);
  log_time();
  cycles = elapsed(times[0], times[1]);
}
