xp param N = 8;
sp a[1 << log2(N)];
xp top = 0x4000;
a[7] = N >> log2(4);
assert(a[7] == 2 && (top << log2(2)) < 0);
