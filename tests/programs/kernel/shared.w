// Read by import.w, twice.
xp const OFFSET = 7;
function triple(xp n) -> xp { return 3 * n; }
assert(triple(1) == 3);
