xp n, t = 9, a[2] = {1, 2};
∀i in [0, 2) if (n > 0) if (4 / n > 1) t = ∑ a[i];
assert(t == 9);
