xp s = 32767;
u16 u = 0, one = 1;
u32 w = 0xffffffff;
i32 n = -2147483648;
s += 1; w += 2; n -= 1;
assert(s == -32768 && u - one == 65535 && w == 1 && n == 2147483647);
xp big = 300;
i32 product = big * big;
assert(product == 24464);
