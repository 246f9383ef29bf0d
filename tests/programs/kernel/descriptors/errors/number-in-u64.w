u64 d = 5;  // expect-error: type-mismatch
