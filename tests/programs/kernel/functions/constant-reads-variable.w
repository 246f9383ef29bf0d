xp n = 4;
function size() -> xp { return n; }
sp a[size()];  // expect-error: not-constant
