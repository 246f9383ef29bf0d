// A user's variant of the solver, which leans on the bundled kernels.
import halo;
import scalar_allreduce;

i32 param CHECK_EVERY = 1;
struct params_t { sp tol2; u32 maxit; };
struct params_t params;
sp u[BY + 2][BX + 2], f[BY][BX], v[BY][BX];
u32 sweeps;
xp stop;
sp residual;

while (stop == 0) {
  let i in [0, BY), j in [0, BX);
  sp change;
  exchange_halo(u);
  ∀i ∀j v[i][j] = 0.25 * (u[i][j + 1] + u[i + 2][j + 1] + u[i + 1][j] + u[i + 1][j + 2] + f[i][j]);
  ∀i ∀j change += (v[i][j] - u[i + 1][j + 1]) * (v[i][j] - u[i + 1][j + 1]);
  ∀i ∀j u[i + 1][j + 1] = v[i][j];
  residual = allreduce(change);
  sweeps += 1;
  stop = residual <= params.tol2 ? 1 : sweeps == params.maxit ? 2 : 0;
}
