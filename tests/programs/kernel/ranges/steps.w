xp a[10], low = 1, high = 10, by = 4;
∀i in [0, 10, 3) a[i] = 1;
print(a);  // expect-print: [1, 0, 0, 1, 0, 0, 1, 0, 0, 1]

// The bounds and the step are read once.
∀i in [low, high, by) { a[i] = i; by = 1; low = 0; }
print(a);  // expect-print: [1, 1, 0, 1, 0, 5, 1, 0, 0, 9]

let down in [9, 4, -2);
i32 digits;
∀down digits = digits * 10 + down;
∀i in [0, 5, -by) digits = 0;
∀i in [5, 0, by) digits = 0;
∀i in [3, ∞, 10) { if (i > 20) break; digits += i; }
assert(digits == 975 + 3 + 13);

xp passes;
∀i in [-2000000000, 2000000000, 1500000000) passes += 1;
assert(passes == 3);
