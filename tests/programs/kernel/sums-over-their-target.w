sp a[2] address(100), b[2] address(100) = {1, 2}, c[2], d[2] = {1, 2};
i in [0, 2) a[0] = ∑ b[i];
c.base = d.base;
i in [0, 2) c[0] = ∑ d[i];
assert(b[0] == 3 && d[0] == 3);
