// expect-status: fault
sp m[2][2];
j in [0, 3) m[0][j] = 1;  // expect-error: index-out-of-bounds
