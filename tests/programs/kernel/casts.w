sp x = -2.75;
xp minus = -1;
u32 wide = 0x12348000;
assert((xp)x == -2 && (sp)(minus) / 2 == -0.5 && (u32)minus == 0xffffffff && (u16)minus == 65535);
assert((i32)(xp)wide == -32768 && (i32)(u16)minus == 65535 && (sp)(u32)minus > 4e9);
assert(bitcast(sp, bitcast(u32, x) & 0x7fffffff) == 2.75);
i32 narrowed = (u16)(wide + 1);
assert(narrowed == 0x8001);
print((u32)minus, minus, x);  // expect-print: 4294967295 -1 -2.75
