sp a[2] = {1, 2}, b[2] = {3, 4};
function swap(sp x[], sp y[]) { xp t = x.base; x.base = y.base; y.base = t; }
swap(a, b);
assert(a[0] == 3 && b[1] == 2);
i in [0, 2) a[i] += b[i];
swap(a, b);
assert(b[1] == 6);
a.base += 2;
assert(a[0] == 2);
a.base = 20000;
a[1] = 7;
assert(a[1] == 7);
