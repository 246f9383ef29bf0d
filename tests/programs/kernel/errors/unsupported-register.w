u16 route[24] address(0x7e00);
route[3] = 1;  // expect-error: unsupported
