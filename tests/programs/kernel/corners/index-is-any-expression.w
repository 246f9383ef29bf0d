// An index wraps as the same expression would anywhere.
xp a[4] = {1, 2, 3, 4}, b[4];
u32 p = 2147483648, q = 2147483647;
i32 big = 65536;
xp const A = 256;
assert(a[p - q] == 2 && a[p * 2 + 3] == 4 && a[big * big + 2] == 3);
∀i in [0, 3) b[p - q + i] = a[i * big * big];
assert(b[0] == 0 && b[1] == 1 && b[3] == 1);
assert(a[A * A + 1] == 2);  // expect-warning: constant-wraps

// A size serves as an index, where wrapping would only make a fault.
xp t[200 * A / 100];
t[200 * A / 100 - 1] = 7;
assert(t[511] == 7);
