xp a[4] = {1, 2, 3, 4}, b[4] = {5, 6, 7, 8}, alias[4] address(&a);
iterator reads = ∀k in [0, 4) a[k];
iterator writes = ∀k in [1, 4) alias[k];
∀k in [0, 3) writes[] = reads[] * 2;
print(a);  // expect-print: [1, 2, 4, 8]

// The target of a sum is not written while its terms are read.
reset reads;
∀k in [0, 4) a[0] = ∑ reads[];
stream any = reads;
reset any;
∀k in [0, 4) a[1] = ∑ any[];
print(a);  // expect-print: [15, 29, 4, 8]

// `reset` finds an array that has moved.
a.base = b.base;
reset reads;
assert(reads[] == 5);
