// A vector instruction means what the plain loop means.
sp a[8] = {1}, b[4] = {2, 3, 4, 5}, t = 1;
i in [1, 8) a[i] = a[i - 1] * 2;
assert(a[7] == 128);
i in [0, 4) b[i] = b[i] * b[0];
assert(b[0] == 4 && b[1] == 12);
i in [0, 4) t = b[i] - t;
assert(t == 13);
xp at[3] = {0, 0, 0};
i in [0, 2) at[at[0] + i] = 1;  // expect-note: scalar-loop
assert(at[1] == 0 && at[2] == 1);
