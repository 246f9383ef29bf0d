// The true residual, f - A u, by which a solver can tell how far it really is from the answer.
// The importer supplies BX and BY.

import solver_state;  // u, f, params, sweeps, stop and residual

xp const STALLED = 4;  // A value of `stop`: rounding keeps the true residual above the tolerance.

// The host sets these before the run.
struct tolerance_t {
  sp rtol;      // Stop once the true residual is this share of its starting value. Negative for never.
  sp scale;     // A power of two that brings the residual near 1, so that its squares fit in an sp.
  u32 window;   // For a relaxation: so many sweeps would lower the residual, but for rounding,
  sp rounding;  // which can explain a residual of up to this share of u.
};
struct tolerance_t tolerance;

sp truth[BY][BX];    // The block's true residual, times `scale`.
sp scratch[BY][BX];  // Any function may use it, and none keeps anything there.

// Sets `result` to A v, which is 4 v less the neighbours. It adds up the four differences, since
// those are nearly exact, where 4 v less the neighbours' sum would lose most of its digits.
inline function apply_stencil(sp v[BY + 2][BX + 2], sp result[BY][BX]) {
  let i in [0, BY), j in [0, BX);

  ∀i ∀j result[i][j] = v[i + 1][j + 1] - v[i][j + 1];
  ∀i ∀j scratch[i][j] = v[i + 1][j + 1] - v[i + 2][j + 1];
  ∀i ∀j result[i][j] += scratch[i][j];
  ∀i ∀j scratch[i][j] = v[i + 1][j + 1] - v[i + 1][j];
  ∀i ∀j result[i][j] += scratch[i][j];
  ∀i ∀j scratch[i][j] = v[i + 1][j + 1] - v[i + 1][j + 2];
  ∀i ∀j result[i][j] += scratch[i][j];
}

// Fills `truth`, and returns the sum of its squares. The halo of u must be fresh.
function measure_block() -> sp {
  let i in [0, BY), j in [0, BX);
  sp squares, scale = tolerance.scale;

  apply_stencil(u, truth);
  ∀i ∀j truth[i][j] = f[i][j] - truth[i][j];
  ∀i ∀j truth[i][j] *= scale;
  ∀i ∀j squares = ∑ truth[i][j] * truth[i][j];
  return squares;
}

// The sum of squares at which to stop, given that of the start.
function goal_from(sp start) -> sp {
  return tolerance.rtol < 0 ? -1 : tolerance.rtol * tolerance.rtol * start;
}
