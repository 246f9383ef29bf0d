// A sum over an outer loop gives what it would over the innermost.
sp half[2] = {0.5, 0.75}, m[2][2] = {1, 2, 3, 4}, x[2] = {1, 1};
xp y[2], z[2], pairs[1];
socket s;
let i in [0, 2), j in [0, 4), c in [0, 2);
∀i ∀j y[i] = ∑ half[i];
∀j ∀i z[i] = ∑ half[i];
assert(y[0] == 2 && y[1] == 3 && z[0] == 2 && z[1] == 3);
∀j ∀i z[i] -= ∑ half[i];
assert(z[0] == 0 && z[1] == 0);
∀c ∀i x[i] = ∑ m[i][c] * x[c];
assert(x[0] == 3 && x[1] == 7);
∀c ∀i if (i == 1) if (m[i][c] > 3) x[i] = 2 * (∑ m[i][c]);
assert(x[0] == 3 && x[1] == 8);

// The last sum for an element stands, and a loop beyond braces only repeats.
∀c ∀i pairs[i / 2] = ∑ (xp)m[i][c];
∀j { ∀c ∀i x[i] = ∑ m[i][c]; }
assert(pairs[0] == 7 && x[0] == 3);

// The terms are still worked out in the order of the loops.
∀c ∀i s[] <- m[c][i] / 4;
∀c ∀i z[i] = ∑ (sp)s[];
assert(z[0] == 1 && z[1] == 1);
