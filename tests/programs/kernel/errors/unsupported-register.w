xp unknown[4] address(0x7d00);
unknown[3] = 1;  // expect-error: unsupported
