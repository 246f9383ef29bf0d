// The target is assigned only after the last pop.
sp store[4];
sp fifo q = {.mem=store};
∀i in [0, 3) q[] <- 2.0;
∀i in [0, 3) store[0] = ∑ q[];
assert(store[0] == 6);
