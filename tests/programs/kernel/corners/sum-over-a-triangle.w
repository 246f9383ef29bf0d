// Inner bounds that depend on each other have no array of totals, but still convert once.
xp y[3][3];
sp half = 0.5;
∀j in [0, 4) ∀i in [0, 3) ∀k in [0, i) y[i][k] = ∑ half;
assert(y[1][0] == 2 && y[2][1] == 2 && y[1][1] == 0);

// The last sum for an element stands.
sp last[3];
∀j in [0, 4) ∀i in [0, 3) ∀k in [0, i) last[i + k / 2] = ∑ half;
assert(last[1] == 2 && last[2] == 2);
