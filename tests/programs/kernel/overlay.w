u16 pad;
sp m[2][2];
sp flat[4] address(&m);
u16 halves[8] address(&m);
sp last address(&m[1][1]);
m[1][1] = 1.0;
assert(flat[3] == 1 && halves[7] == 0x3f80 && last == 1);
i in [1, 4) flat[i] = m[0][0] + 2;
assert(last == 2);
