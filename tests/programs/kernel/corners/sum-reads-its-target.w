// A sum's target keeps its value until the sum is complete, for bounds and indices too.
xp count = 4, keep[4] = {1, 0, 1, 1}, at[3] = {2, 9, 9}, n = 2, twin address(&n);
∀i in [0, count) count = ∑ keep[i];
assert(count == 3);
∀i in [0, 4) at[at[0] - 2] = ∑ keep[i];
assert(at[0] == 3 && at[1] == 9);
∀i in [0, 3) ∀j in [0, twin) n += ∑ 1;
assert(n == 8);
function size() { return count; }
∀i in [0, size()) count = ∑ keep[i];
assert(count == 2);
