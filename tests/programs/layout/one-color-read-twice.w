sp socket s, t;
sp sums[4];
parallel {
  ∀i in [0, 8) s[] <- i * 1.0 + i + 1;
  ∀k in [0, 4) sums[k] = s[] * t[];
}
assert(sums[0] == 1 * 3 && sums[1] == 5 * 7 && sums[3] == 13 * 15);
