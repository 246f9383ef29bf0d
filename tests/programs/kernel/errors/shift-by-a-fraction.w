xp n = 1 << log2(6);  // expect-error: type-mismatch   expect-words: drops the fraction
