// With --rtol, this takes the place of ../jacobi.w.

import halo, scalar_allreduce, "solvers/jacobi_sweep";

main { relax_to_tolerance(); }
