// Arrays lie end to end, and the scalars that are declared between them do not part them.
// tune: compiler.descriptor_load=0 vector.bank_clash=10
sp a[64], between, b[65], c[64], more, and_more, still_more, d[64];
xp k;
let i in [0, 64);
phase "a and b" ∀i d[i] = a[i] * b[i];           // expect-phase: a and b 640
phase "a and c" ∀i d[i] = a[i] * c[i];           // expect-phase: a and c 64
phase "c and d" ∀i a[i] = c[i] * d[i];           // expect-phase: c and d 640
phase "in the run" ∀i d[i] = a[i] * b[i + k];    // expect-phase: in the run 642
