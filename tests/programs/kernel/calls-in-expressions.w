xp n, seen[4];
function next() { n += 1; return n; }
function less(xp a, xp b) { return a - b; }
assert(less(next(), less(next(), next())) == 2);
assert(n + next() == 7);
n = 0;
seen[next()] += 5;
seen[n++] += 1;
seen[++n] = seen[0] = 2;
assert(n == 3 && seen[1] == 6 && seen[3] == 2 && seen[0] == 2);
