// expect-status: fault
sp a[4];
a[4] = 1;  // expect-error: index-out-of-bounds
