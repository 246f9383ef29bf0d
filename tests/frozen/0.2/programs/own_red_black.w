// With --rtol, this takes the place of ../red_black.w.

import halo, scalar_allreduce, "solvers/relaxation", "solvers/checkerboard";

function sweep() -> sp {
  sp change;

  phase "update" update(RED);
  phase "exchange" exchange_halo(u);
  phase "update" {
    update(BLACK);
    ∀k in [0, BY * BX) change = ∑ flat_du[k] * flat_du[k];
  }
  return change;
}

main { relax_to_tolerance(); }
