function size(xp k) -> xp { xp table[2] = {1, 2}; return table[k]; }
sp a[size(2)];  // expect-error: not-constant
