function sin(sp x) -> sp { return x + 1; }
xp floor = 3, step = 2, by, wv, reset, filter, stream, iterator, u64;
xp param log2 = 5;
∀i in [0, 3) step += 1;
∀i in [0, 3) by = step;
∀wv in [0, 2): reset += wv;
∀i in [0, 1) filter = stream + iterator + u64 + 1;
assert(sin(1) == 2 && floor(1.5) + floor == 4 && log2(4) + log2 == 7);
assert(by == 5 && reset == 1 && filter == 1);
