xp n, a[2] = {10, 20};
function step() { n = 1; return 5; }
a[n] += step();
assert(a[0] == 15 && a[1] == 20);
