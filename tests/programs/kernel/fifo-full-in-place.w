// A pop makes room for the push, in a vector instruction as in the plain loop.
sp store[3];
sp fifo q = {.mem=store};
∀i in [0, 3) q[] <- i;
∀i in [0, 6) q[] <- q[] + 1.0;
assert(q[] == 2 && q[] == 3 && q[] == 4);
