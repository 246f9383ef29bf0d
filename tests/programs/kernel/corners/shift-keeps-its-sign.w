u16 ones = 65535;
i32 count = 16;
assert(ones << count > 0 && (ones << count) >> 16 == 65535);
