// One Jacobi sweep, for relaxation.w. The sum's order is that of ../jacobi.w, and of the host.

import "solvers/relaxation";

function sweep() -> sp {
  let i in [0, BY), j in [0, BX);
  sp v[BY][BX], change;

  phase "update" {
    ∀i ∀j v[i][j] = u[i][j + 1] + u[i + 2][j + 1];
    ∀i ∀j v[i][j] += u[i + 1][j];
    ∀i ∀j v[i][j] += u[i + 1][j + 2];
    ∀i ∀j v[i][j] += f[i][j];
    ∀i ∀j v[i][j] *= 0.25;
    ∀i ∀j scratch[i][j] = v[i][j] - u[i + 1][j + 1];
    ∀i ∀j u[i + 1][j + 1] = v[i][j];
    ∀i ∀j change = ∑ scratch[i][j] * scratch[i][j];
  }
  return change;
}
