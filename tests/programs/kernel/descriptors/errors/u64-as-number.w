u64 d;
u32 n = d + 1;  // expect-error: type-mismatch
