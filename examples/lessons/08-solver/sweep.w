// The arithmetic of one Jacobi sweep with f = 1, written for clarity and not for speed.

// Updates a block whose halo is filled, and returns the sum of its squared changes.
function sweep(sp u[BY + 2][BX + 2]) -> sp {
  let i in [1, BY + 1), j in [1, BX + 1);
  sp old[BY + 2][BX + 2] = u;

  forall i, j u[i][j] = 0.25 * (old[i - 1][j] + old[i + 1][j] + old[i][j - 1] + old[i][j + 1] + 1);
  forall i, j return sum((u[i][j] - old[i][j]) * (u[i][j] - old[i][j]));
}
