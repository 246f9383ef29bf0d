sp half = 1/2, whole = 7 % 4, tiny = 1.0e-30, two = 2., shifted = 1 << 4;
xp three = 7/2, hex = 0x1f, cut = 2.9, ratio = 100000 / 10;
assert(half == 0.5 && whole == 3 && tiny > 0 && two == 2 && shifted == 16);
assert(three == 3 && hex == 31 && cut == 2 && ratio == 10000);
assert(bitcast(u32, 0:sp) == 0 && bitcast(u32, 0.25:sp) == 0x3e800000 && 0:u32 - 1:u32 > 0);
xp count = 20;
u32 mask = 1 << count;
assert(mask == 0x100000);
