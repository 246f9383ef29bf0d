let i in [0, 2);
sp a[2];
a[i] = 1;  // expect-error: range-outside-loop
