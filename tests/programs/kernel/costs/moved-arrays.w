// Arrays that are only swapped stay vector instructions, although they might have come to overlap.
// Each takes one more step to reach.
// tune: compiler.descriptor_load=0
sp a[8], b[8], c[8], d[8], t;
xp k = 1;
u16 old = a.base;
a.base = b.base;
b.base = old;
let i in [0, 4), j in [0, 2);
phase "fixed" ∀i c[i + k] = d[i];                  // expect-phase: fixed 3
phase "moved" ∀i a[i + k] = b[i];                  // expect-phase: moved 5
phase "fixed sum" ∀j ∀i c[i] = ∑ d[i];             // expect-phase: fixed sum 5
phase "moved sum" ∀j ∀i a[i] = ∑ b[i];             // expect-phase: moved sum 9
