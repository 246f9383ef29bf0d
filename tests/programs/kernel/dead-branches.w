xp const N = 1;
sp a[N], none[N - 1];
xp zero;
if (N > 1) a[0] = a[1] + N / (N - 1);
if (zero) a[5] = 1 / zero;
i in [0, zero) a[i] = a[i + 4 / zero];
assert(a[0] == 0);
