xp n = 2;
sp a[n];  // expect-error: not-constant
