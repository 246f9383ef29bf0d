// With --rtol, this takes the place of ../fast.w. It has that kernel's halo and tree, but waits for
// each total before it sweeps on.

import fast_halo, sum_tree, "solvers/jacobi_sweep";

function allreduce(sp value) -> sp {
  contribute(value);
  return total[];
}

main { relax_to_tolerance(); }
