// What the host sets in a solver before the run, and reads from it afterwards.

xp const RUNNING = 0, CONVERGED = 1, MAXIT = 2, DIVERGED = 3;

i32 param CHECK_EVERY = 1;  // Sweeps from one test of convergence to the next.

struct params_t {
  sp tol2;    // Stop once the residual is no more than this,
  u32 maxit;  // or after this many sweeps.
};
struct params_t params;
sp u[BY + 2][BX + 2];  // The block, inside a halo one point wide. Rows count upward.
sp f[BY][BX];          // The source term.

u32 sweeps;
xp stop;
sp residual;
