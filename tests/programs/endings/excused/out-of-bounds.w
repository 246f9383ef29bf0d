// lenient: yes
// expect-words: index 4 is outside the bound 4 of `v`, on PE (0, 0) at cycle 0; the write was dropped
// expect-words: ; the read gave 0
sp v[4], x = 1;
xp i = 4;
v[i] = 7.0;  // expect-warning: index-out-of-bounds
x = v[i];    // expect-warning: index-out-of-bounds
assert(x == 0);
