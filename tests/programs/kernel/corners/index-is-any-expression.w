// An index wraps as the same expression would anywhere.
xp a[4] = {1, 2, 3, 4}, b[4];
u32 p = 2147483648, q = 2147483647;
i32 big = 65536;
xp const A = 256;
assert(a[p - q] == 2 && a[p * 2 + 3] == 4 && a[big * big + 2] == 3);
∀i in [0, 3) b[p - q + i] = a[i * big * big];
assert(b[0] == 0 && b[1] == 1 && b[3] == 1);
assert(a[A * A + 1] == 2);  // expect-warning: constant-wraps

// A size serves as an index, whether or not the wrapped value would be in bounds.
xp t[200 * A / 100], u[300 * A / 100];
t[200 * A / 100 - 1] = 7;
u[300 * A / 100 - 1] = 8;
assert(t[511] == 7 && u[767] == 8);
i32 const D = 100;
xp back = -3;
∀i in [0, 2) u[300 * A / D - 3 + i] = 5;
assert(u[765] == 5 && u[766] == 5 && u[300 * A / 100 + back] == 5);
∀i in [A * A, A * A + 4) b[i - A * A] = 9;
assert(b[0] == 9 && b[3] == 9);

// Variables and unsigned constants still wrap.
xp k = 256;
u16 const U = 256;
assert(a[k * k / 3] == 1 && a[U * U / 3] == 1);
