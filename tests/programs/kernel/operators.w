xp a = 7, b = -2;
sp x = 7.5;
assert(a / b == -3 && a % b == 1 && b >> 1 == -1 && (a ^ 2 | 8 & 12) == 13 && ~a == -8);
assert(1 + a * 2 << 1 == 30 && a - 2 - 1 == 4 && (a > b) + (a >= 7) + (a != 7) + !b == 2);
assert((a < 0 ? 1 : b < 0 ? 2 : 3) == 2 && (x ? x : 0) == 7.5 && (x || 0) && -x < 0);
sp chosen = a > 0 ? 1/2 : 0;
assert(chosen == 0.5 && x % 2 == 1.5);
assert(min(a, b) == -2 && max(x, a) == 7.5 && abs(b) == 2 && abs(-x) == x && sqrt(a + 2) == 3);
