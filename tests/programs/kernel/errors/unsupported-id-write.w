xp row[1] address(0x7c45);
row[0] = 1;  // expect-error: unsupported
