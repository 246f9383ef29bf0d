// expect-status: fault
sp v[4], t;
iterator it = ∀k in [0, 3) v[k];
∀k in [0, 4) t = it[];
t = it[];  // expect-error: index-out-of-bounds
