sp a[2], x;
a[x] = 1;  // expect-error: type-mismatch
