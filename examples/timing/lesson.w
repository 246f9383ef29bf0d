// The solver of the tutorial's lesson 12, timed as the lesson times it: by storing the counter's low
// word round each of three ordinary functions. kernels/jacobi.w is the same solver with `phase`s.

import halo;
import id_registers;
import timestamp;

xp param W, H;
sp socket row_sum, column_sum, total;

struct {
  sp tol2;
  xp maxit;
} params = {0.0, 3};  // The second sweep is already like all that follow.

sp u[BY + 2][BX + 2], f[BY][BX], v[BY][BX], du[BY][BX];
u16 times[4];

// The host reads these: the cycles of each phase in the last sweep.
u32 exchange_cycles, update_cycles, allreduce_cycles;

function update() -> sp {
  let i in [0, BY), j in [0, BX);
  sp change;
  ∀i ∀j v[i][j] = u[i][j + 1] + u[i + 2][j + 1];
  ∀i ∀j v[i][j] += u[i + 1][j];
  ∀i ∀j v[i][j] += u[i + 1][j + 2];
  ∀i ∀j v[i][j] += f[i][j];
  ∀i ∀j du[i][j] = u[i + 1][j + 1];
  ∀i ∀j u[i + 1][j + 1] = 0.25 * v[i][j];
  ∀i ∀j du[i][j] = u[i + 1][j + 1] - du[i][j];
  ∀i ∀j change = ∑ du[i][j] * du[i][j];
  return change;
}

function allreduce(sp sum, xp x, xp y) -> sp {
  if (x > 1) sum += row_sum[];
  if (x < W) {
    row_sum[] <- sum;
  } else {
    if (y > 1) sum += column_sum[];
    if (y < H) column_sum[] <- sum;
    else total[] <- sum;
  }
  if (x < W || y < H) sum = total[];
  return sum;
}

main {
  xp x = column_id[0], y = row_id[0], sweeps = 0;
  sp residual = 1;
  ∀i in [0, BY) ∀j in [0, BX) f[i][j] = 1;
  start_counter();

  while (residual > params.tol2 && sweeps < params.maxit) {
    times[0] = counter[0];
    exchange_halo(u);
    times[1] = counter[0];
    sp change = update();
    times[2] = counter[0];
    residual = allreduce(change, x, y);
    times[3] = counter[0];
    sweeps += 1;
  }

  exchange_cycles = (u16)(times[1] - times[0]);
  update_cycles = (u16)(times[2] - times[1]);
  allreduce_cycles = (u16)(times[3] - times[2]);
}
