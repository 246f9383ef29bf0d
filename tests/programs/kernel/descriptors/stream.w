socket link [[id=2]];
sp twos[1] = {2}, store[2], t, got[3];
sp fifo queue = {.mem=store};
iterator constant = ∀k in [0, ∞) twos[0];
u64 sources[3] = {link, constant};
sources[2] = queue;
stream from;

link[] <- 1.5;
queue[] <- 7;
∀k in [0, 3) { from = sources[k]; got[k] = from[]; }
print(got);  // expect-print: [1.5, 2, 7]

∀edge in [0, 2) {
  from = edge > 0 ? sources[1] : sources[0];
  if (edge == 0) ∀k in [0, 3) link[] <- got[k];
  ∀k in [0, 3) t = ∑ (sp)(from[]) * got[k];
  assert(t == (edge > 0 ? 21 : 55.25));
}

// It is typed as a read of an untyped socket is.
from = link;
link[] <- (xp)3;
xp n = from[] + 1;
assert(n == 4);
