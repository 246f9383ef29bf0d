sp a[4] = {1, -2, 3, -4}, m[2][2] = {1, 2, 3, 4}, y[2] = {9, 9}, t = 9, u = 9;
xp no, n;
socket s;
let i in [0, 4), r, c in [0, 2);

// A condition on the index picks the terms.
∀i if (a[i] > 0) t = ∑ a[i]; else u = sqrt(∑ -a[i] + 5);
assert(t == 4 && u == 4);
∀i { sp v = a[i]; if (v > 100) { t = ∑ v; } }
assert(t == 0);
∀r ∀c if (r != c) t = ∑ m[r][c];
assert(t == 5);

// Any other also decides whether the statement runs.
∀i if (no) t = ∑ a[i]; else if (a[i] < 0) u = ∑ a[i];
∀i if (0) s[] <- ∑ a[i];
assert(t == 5 && u == -6);
∀r ∀c if (r == 1) y[r] = ∑ m[r][c];
assert(y[0] == 9 && y[1] == 7);
∀i if (t == 5) { t = ∑ a[i]; u = ∑ 1; }
assert(t == -2 && u == 4);

// Beside other statements, the target still says how a socket is read.
∀i s[] <- a[i];
∀i { t = ∑ s[]; n++; }
assert(t == -2 && n == 4);
∀r { ∀c { m[r][c] = 0; phase "terms" t = sum -a[c]; } }
assert(t == 1);
