// One operand of an instruction has the index register. Each further one repoints a descriptor.
// tune: compiler.indexes_by_loads=0 scalar.repoint=100
xp j, k, t, n[8], m[4][4];
sp x, a[8];
phase "one" t = n[k] + t;                     // expect-phase: one 2
phase "offset" t = n[k + 1] + t;              // expect-phase: offset 2
phase "two" t = n[j] + n[k];                  // expect-phase: two 102
phase "three" n[t] = n[j] + n[k];             // expect-phase: three 202

// The offset is in words, so a float's takes a shift, and a row's a multiply and an add.
phase "scaled" x = a[k] + x;                  // expect-phase: scaled 3
phase "row" t = m[j][k] + t;                  // expect-phase: row 4
phase "indirect" t = n[n[k]] + t;             // expect-phase: indirect 4

// A vector instruction's descriptors hold its own ranges, and the rest is indexed.
let i in [0, 4);
phase "vector" ∀i n[i + k] = t;               // expect-phase: vector 2
phase "vector of two" ∀i n[i + k] = n[i + j]; // expect-phase: vector of two 102
