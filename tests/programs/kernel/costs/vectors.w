// The rate of each kind of operation, over 64 floats in arrays that do not meet in a bank.
// tune: compiler.descriptor_load=0 scalar.divide=100
sp a[64] bank(0), b[64] bank(4), t = 3;
let i in [0, 64);
phase "move" ∀i a[i] = b[i];                // expect-phase: move 16
phase "scale" ∀i a[i] = b[i] * 0.25;        // expect-phase: scale 16
phase "plus a scalar" ∀i a[i] = b[i] + t;   // expect-phase: plus a scalar 16
phase "add" ∀i a[i] += b[i];                // expect-phase: add 32
phase "multiply" ∀i a[i] = b[i] * t;        // expect-phase: multiply 64
phase "multiply-add" ∀i a[i] += t * b[i];   // expect-phase: multiply-add 64
phase "divide" ∀i a[i] = b[i] / t;          // expect-phase: divide 6400

// All but the multiplier take twice as many values of 16 bits.
xp m[64] bank(0), n[64] bank(4), k = 3;
phase "short move" ∀i m[i] = n[i];          // expect-phase: short move 8
phase "short add" ∀i m[i] += n[i];          // expect-phase: short add 16
phase "short multiply" ∀i m[i] = n[i] * k;  // expect-phase: short multiply 64
phase "widening" ∀i a[i] = n[i];            // expect-phase: widening 16
