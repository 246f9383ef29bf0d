// Part of a group of four costs a whole one.
// tune: compiler.descriptor_load=0 vector.short_row_groups=2 scalar.operation=100
sp rows[3][13], store[8], t;
sp fifo q = {.mem=store};
let i in [0, 3);

// Only a long row of whole groups pays an operation to step to the next.
phase "short" ∀i ∀j in [0, 8) rows[i][j] = t;    // expect-phase: short 6
phase "ragged" ∀i ∀j in [0, 11) rows[i][j] = t;  // expect-phase: ragged 9
phase "long" ∀i ∀j in [0, 12) rows[i][j] = t;    // expect-phase: long 309
phase "alone" ∀j in [0, 12) rows[0][j] = t;      // expect-phase: alone 3

// tune: vector.transfer_rate=2
phase "whole" ∀j in [0, 4) q[] <- rows[0][j];       // expect-phase: whole 2
phase "part" ∀j in [0, 1) rows[1][j] = q[];         // expect-phase: part 1
phase "multiplied" ∀j in [0, 3) rows[1][j] *= q[];  // expect-phase: multiplied 3
