sp socket s, t;
sp a[4], b[4];
let k in [0, 4);
parallel {
  ∀k a[k] = s[]; ∀k b[k] = t[];  // expect-error: queue-in-use
  ∀i in [0, 8) s[] <- 1;
}
