xp a[1] = {1}, t = 2, both[2] address(&a);
∀i in [0, 2) t = ∑ both[i];
assert(t == 3);
