/* Every form of declaration, expression and statement that needs no second PE. */
import arch_hdr;
import twice;

xp param N, K = 4;
sp param SCALE;
xp const pitch = N + 2;
#pragma unroll

struct pair_t { sp tol; xp limit; };
union bits_t { sp real; u32 whole; };
typedef struct pair_t pair;

sp a, b = 1.0, m[r=2][c=N], store[4], größe₁ = 2.;
u16 z[n=2] = {0};
pair p = {.tol = 0.5};
struct pair_t given;
union bits_t bits;
sp flat[2 * N] address(&m);
sp banked[4] bank(2);
xp column[1] address(0x7c46);
u16 counter[3] address(CE_TSC_ADDR);
u16 counter_control[1] address(CE_PERF_CNTR_CTRL_ADDR);
sp fifo q = {.mem=store};
sp first[2] = {1, 2}, second[2] = {3, 4};
xp done;

function total(sp rows[2][N]) -> sp {
  sp t;
  ∀i ∈ [0, 2) ∀j ∈ [0, N) t = ∑ rows[i][j];
  return t;
}

inline function fill(sp values[], i32 count, sp value) {
  forall k in [0, count) values[k] <- value;
}

{
  xp small = 0x7fff;
  small += 1;
  u16 none = 0, one = 0b1;
  assert(small == -32768 && none - one == 65535, "integers wrap");
  sp half = 1/2;
  xp whole = 1/2;
  assert(half == 0.5 && whole == 0 && 7 % 4 == 3 && 0.25:sp * 4:sp == 1.0f && 1.0e30 > 1:u32);
  assert((i32)2.75 == 2 && (sp)(K) == 4 && bitcast(u32, 1.0) == 0x3f800000);
  assert(min(1, 2) + max(1, 2) + abs(-3) == 6 && sqrt(16.0) == 4 && (K > 3 ? 1 << 2 : 0) == 4);
  assert(((6 & 3) | (8 ^ 1)) == 11 && ~0 == -1 && !(K != 4) && (K <= 3 || K >= 4));
  wv raw = {1, 2};
  assert(raw.low == 1 && raw.high == 2);
  bits.real = 2.0;
  assert(bits.whole == 0x40000000 && p.tol == 0.5 && p.limit == 0 && größe₁ == 2 && z[1] == 0);
}

main {
  counter_control[0] = 4;
  let i in [0, 2), j in [0, N);
  phase "fill" ∀i ∀j m[i][j] ← i * N + j;
  assert(flat[N] == N && total(m) == 15 && pitch == 5);

  ∀i, j m[i][j] ←̟ b;
  [[scalar]] ∀j m[0][j] <+- 1.0;
  j in [0, N) m[1][j] *= SCALE;
  forall j a = sum m[0][j] * m[1][j];
  assert(a == 23.5, "a is", a);
  sp norm;
  fill(banked, 4, twice(1.5));
  ∀k in [0, 4) norm = sqrt(∑ banked[k] * banked[k]);
  assert(norm == 6);

  xp was = first.base;
  first.base = second.base;
  second.base = was;
  assert(first[0] == 3 && second[1] == 2);

  parallel {
    ∀k in [0, 9) q[] <- 1.0;
    { ∀k in [0, 9) b -= q[]; }
  }
  xp passes;
  while (passes < 3) passes++;
  forever { if (passes == 5) break; else passes += 1; }
  assert(b == -8 && passes == 5 && column[0] == 0 && counter[0] > 0);
  print("passes", passes);
  done = given.limit + 1;
}
