// In a const, a size or a bound, whatever the 16-bit arithmetic meets.
xp param A = 300, B = 300, C = 256;
i32 param D = 100;
i32 const share = A * B / D, larger = max(A * B, D), cast = (i32)(A * B), huge = A * A * A * A / D;
xp const is_large = A * B > 50000, chosen = C * C ? 1 : 2, part = 200000 / (C * C);
sp const step = 9.0 / (A * B);
assert(share == 900 && larger == 90000 && cast == 90000 && huge == 81000000);
assert(is_large == 1 && chosen == 1 && part == 3 && step == 9.0 / 90000);
sp table[A * B / D];
table[899] = 1;

xp n = 200;
u16 none;
i32 passes;
∀i in [0, n * n) passes += 1;
∀i in [0, none - 1) passes += 1;
∀i in [0, A * B / n) passes += 1;
assert(passes == 40450);

// In a statement it wraps, and says so.
assert(A * B / D == 244);  // expect-warning: constant-wraps
passes = A * B / 100;      // expect-warning: constant-wraps
