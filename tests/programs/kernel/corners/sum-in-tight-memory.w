// None of these sums has room for an array of totals.
sp y[5000], other[2], half = 0.5;
xp z[12000];
sp store[8];
sp fifo s = {.mem=store};
xp n = 2;
let j in [0, 4);
∀j ∀i in [0, 5000) y[(i + 1) % 5000] = ∑ half;
assert(y[0] == 2 && y[4999] == 2);
∀j ∀i in [0, n) z[i] = ∑ half;
assert(z[0] == 2 && z[1] == 2 && z[2] == 0);

∀j ∀i in [0, n) s[] <- i;
∀j ∀i in [0, n) z[i] = ∑ s[];  // expect-warning: sum-in-place
assert(z[0] == 0 && z[1] == 4);

// Nor for the totals that would serve if a move laid the target over the terms.
other.base = other.base;
other[1] = 3;
∀j ∀i in [0, 5000) y[i] = ∑ other[1];
assert(y[4999] == 12);
