// A list is worked out from left to right, before any of it is stored.
xp a[2] = {1, 2}, first address(&a), n;
a = {7, first};
assert(a[1] == 1);
a = {n, n++ + 5};
assert(a[0] == 0 && a[1] == 5);
