import arch_hdr;
union stamp { u16 words[3]; u32 halves[2]; };
union stamp counter address(CE_TSC_ADDR), copy;
counter.words[0] = 7;
counter.words[2] = 9;
copy = counter;
assert(copy.halves[0] == 7 && copy.halves[1] == 9 && counter.halves[1] == 9);
