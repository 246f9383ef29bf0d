// The statements of statements.csv, and two long sums, each timed by the counter.

import timestamp;

// The host reads these: the cycles of each row in the file's order, and then of the sums.
u32 cycles[6];

sp u[6][6], v[4][4], w[8][8];
sp squares, step = 0.5;
struct { sp step; } params;
sp a[1024], b[1024], c[1024], d[1024];

// The lesson reads the counter's low word before and after.
inline function lesson() {
  let i in [0, 4), j in [0, 4);
  u16 start = counter[0];
  ∀i ∀j v[i][j] = u[i][j + 1] + u[i + 2][j + 1];
  ∀i ∀j v[i][j] += u[i + 1][j];
  ∀i ∀j v[i][j] += u[i + 1][j + 2];
  ∀i ∀j u[i + 1][j + 1] = 0.25 * v[i][j];
  cycles[0] = counter[0] - start;

  start = counter[0];
  ∀i ∀j squares = ∑ v[i][j] * v[i][j];
  cycles[1] = counter[0] - start;

  let m in [0, 8), n in [0, 8);
  start = counter[0];
  ∀m ∀n w[m][n] += step;
  cycles[2] = counter[0] - start;

  start = counter[0];
  ∀m ∀n w[m][n] += params.step;
  cycles[3] = counter[0] - start;
}

// These call a timestamp routine before and after.
inline function validation() {
  let k in [0, 1024);
  u16 start[3], end[3];

  timestamp(start);
  ∀k d[k] = a[k] + b[k];
  ∀k d[k] += c[k];
  timestamp(end);
  cycles[4] = elapsed(start, end);

  timestamp(start);
  ∀k d[k] = a[k] + b[k] + c[k];
  timestamp(end);
  cycles[5] = elapsed(start, end);
}

main {
  start_counter();
  lesson();
  validation();
}
