xp n = 3;
xp above = TWICE;
xp const TWICE = 2 * n;  // expect-warning: const-used-early
xp const THRICE = 3 * n;
assert(above == 0 && TWICE == 6 && THRICE == 9);
