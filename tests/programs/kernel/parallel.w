socket a, b;
sp from[20], to[20];
xp on = 1, done;
i in [0, 20) from[i] = 3;
function carry(socket s, sp x) { sp copy[1]; copy[0] = x; s[] <- copy[0]; }
parallel {
  let i in [0, 20);
  sp bonus = 1;
  if (on) { ∀i a[] <- from[i]; done++; }
  { ∀i to[i] <- a[] + bonus; done++; }
}
assert(done == 2 && to[19] == 4);
parallel { carry(a, 1); carry(b, 2); }
assert((sp)a[] == 1 && (sp)b[] == 2);
