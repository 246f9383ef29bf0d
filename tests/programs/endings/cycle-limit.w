// expect-status: cycle-limit
// expect-error: cycle-limit
sp v[1000];
forever ∀i in [0, 1000) v[i] += 1;
