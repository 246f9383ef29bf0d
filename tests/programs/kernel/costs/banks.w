// Two sources that need one bank are read in turn. The destination does not count.
// tune: compiler.descriptor_load=0 vector.bank_clash=10 scalar.repoint=100
sp a[72] bank(0), b[72] bank(0), c[72] bank(2), d[144] bank(0), t;
xp k;
let i in [0, 64);
phase "same bank" ∀i c[i] = a[i] * b[i];             // expect-phase: same bank 640
phase "apart" ∀i a[i] = b[i] * c[i];                 // expect-phase: apart 64
phase "offset" ∀i c[i] = a[i] * b[i + 1];            // expect-phase: offset 64
phase "offset back" ∀i a[i] = b[i + 1] * c[i];       // expect-phase: offset back 640
phase "later start" ∀j in [1, 65) a[j] = b[j] * c[j - 1];  // expect-phase: later start 640
phase "other stride" ∀i c[i] = a[i] * d[2 * i];      // expect-phase: other stride 64
phase "addend" ∀i a[i] += t * b[i];                  // expect-phase: addend 640
phase "addend apart" ∀i a[i] += t * c[i];            // expect-phase: addend apart 64

// With an element as the addend too, it is the factors that count.
phase "factors" ∀i c[i] += a[i] * b[i];              // expect-phase: factors 640

// A group that takes two cycles anyway has time to read both.
phase "add" ∀i c[i] = a[i] + b[i];                   // expect-phase: add 32

// Only the run can tell. Each pays 2 for its index.
k = 4;
phase "met in the run" ∀i c[i] = a[i + k] * b[i];    // expect-phase: met in the run 642
k = 3;
phase "missed in the run" ∀i c[i] = a[i + k] * b[i]; // expect-phase: missed in the run 66
