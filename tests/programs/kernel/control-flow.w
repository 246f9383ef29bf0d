xp n, odd;
while (n < 10) { if (n % 2) odd++; else if (n == 8) break; n++; }
assert(n == 8 && odd == 4);
forever { n--; if (n == 3) break; }
i in [0, 3) j in [0, ∞) { if (j == 2) break; n++; }
assert(n == 9);
main { if (n == 9) return; assert(0); }
