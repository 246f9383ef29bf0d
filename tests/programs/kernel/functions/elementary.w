// A constant is folded with the bits that the core gives.
sp x = 0.75;
assert(sin(x) == sin(0.75) && abs(sin(x) - 0.68163876) < 1e-7);
assert(cos(x) == cos(0.75) && abs(cos(x) - 0.73168887) < 1e-7);
assert(exp(x) == exp(0.75) && abs(exp(x) - 2.1170000) < 3e-7);
assert(log(x) == log(0.75) && abs(log(x) + 0.28768207) < 1e-7);
assert(log2(x + 7.25) == 3 && floor(-x) == -1 && floor(x) == 0);

// An integer is converted, and a whole result may serve as a size.
xp param N = 16;
sp a[log2(N)] = {0.5, 1.5, -0.5, 2};
∀i in [0, 4) a[i] = floor(a[i]);
print(a);  // expect-print: [0, 1, -1, 2]
phase "sine" x = sin(x);  // expect-phase: sine 40
