// A vector instruction loads a descriptor for each array and socket, and sets a length that varies.
// tune: vector.start=1000 compiler.descriptor_load=100
sp a[4], b[4] bank(4), t;
xp n = 4;
socket s;
let i in [0, 4);
phase "fill" ∀i a[i] = t;                      // expect-phase: fill 1101
phase "add" ∀i a[i] += b[i];                   // expect-phase: add 1302
phase "length" ∀k in [0, n) a[k] = t;          // expect-phase: length 1102
phase "constant" ∀i a[i] = 1.5;                // expect-phase: constant 1102
phase "send" ∀k in [0, 1) s[] <- a[k];         // expect-phase: send 1201
t = s[];
