function size() -> xp { xp n = 1; while (n > 0) n = 1; return n; }
sp a[size()];  // expect-error: not-constant
