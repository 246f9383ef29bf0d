sp a[4] = {1, 2, 2, 4}, m[2][2] = {1, 2, 3, 4}, rows[2], t, u;
xp counts[2] = {30000, 30000};
let i in [0, 4), r, c in [0, 2);
function dot(sp x[], sp y[]) { ∀i return ∑ x[i] * y[i]; }

∀i t = sqrt(∑ a[i] * a[i]);
assert(t == 5 && dot(a, a) == 25);
∀i t = (∑ a[i] * t) / (∑ 1);
assert(t == 11.25);
∀r t = 0.5 * ∑ counts[r];
assert(t == 30000);
∀r ∀c t = ∑ ∑ m[r][c];
assert(t == 10);

∀r ∀c {
  sp twice = 2 * m[r][c];
  rows[r] = r + ∑ twice;
  u = ∑ twice;
}
assert(rows[0] == 6 && rows[1] == 15 && u == 20);

k in [0, 3) { ∀i u += 2 * ∑ a[i]; }
assert(u == 74);
k in [0, 0) u = 1 + ∑ a[k];
assert(u == 1);
