// A local overlay follows the array that it names, and not the one under that.
xp a[4] = {1, 2, 3, 4}, b[2] = {5, 6}, over[2] address(&a);
function first() { xp view address(&over[0]); return view; }
a.base = b.base;
assert(first() == 1);
over.base = b.base + 1;
assert(first() == 6);
