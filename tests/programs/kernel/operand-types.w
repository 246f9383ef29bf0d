xp minus = -1;
u16 one = 1;
u32 wide = 1;
i32 signed = 1;
assert(minus > one);       // The unsigned wins.
assert(minus < signed);    // The wider wins.
assert(minus > wide);
assert(minus * 0.5 == -0.5);
assert(one + 70000 == 70001 && one > -1 && (minus & 0xffff) == 65535);
