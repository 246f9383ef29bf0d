// expect-status: deadlock
sp socket s;
sp v[4];
∀i in [0, 3) s[] <- 1;
∀i in [0, 4) v[i] <- s[];  // expect-error: deadlock
