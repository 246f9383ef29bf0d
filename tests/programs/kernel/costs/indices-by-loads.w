// Each indexed element goes through a register, at two operations. Vectors still use descriptors.
// tune: compiler.indexes_by_loads=1 scalar.repoint=100
xp j, k, t, n[8];
phase "one" t = n[k] + t;                            // expect-phase: one 3
phase "two" t = n[j] + n[k];                         // expect-phase: two 5
phase "vector" ∀i in [0, 4) n[i + k] = n[i + j];     // expect-phase: vector 102
