// A moved array may lie over what an index, a bound, a term or a list reads.
xp pool[6], v[4], k address(&pool[1]);
sp f[4];
v.base = pool.base;
∀i in [0, 3) v[i + k] = 1;
assert(pool[0] == 1 && pool[1] == 1 && pool[2] == 0 && pool[3] == 1);
∀i in [0, 2) ∀j in [0, k) v[j + 1] += 1;
assert(pool[1] == 3 && pool[2] == 1);
∀i in [0, 4) k = ∑ v[i];
assert(k == 6);
v = {k, pool[0]};
assert(pool[0] == 6 && pool[1] == 1);
∀j in [0, 2) ∀i in [0, 2) v[i] = ∑ pool[j];
assert(pool[0] == 7 && pool[1] == 7);
