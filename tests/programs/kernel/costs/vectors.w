sp a[64], b[64], t;
sp x[64] bank(0), y[64] bank(0), z[64] bank(2);
let i in [0, 64);
phase "move" ∀i a[i] = b[i];  // expect-phase: move 19
phase "scale" ∀i a[i] = b[i] * 0.25;  // expect-phase: scale 19
phase "add" ∀i a[i] += b[i];  // expect-phase: add 35
phase "multiply" ∀i a[i] = b[i] * 3;  // expect-phase: multiply 67
phase "apart" ∀i x[i] += t * z[i];  // expect-phase: apart 67
phase "clash" ∀i x[i] += t * y[i];  // expect-phase: clash 131
phase "dot" ∀i t = ∑ a[i] * b[i];  // expect-phase: dot 81
