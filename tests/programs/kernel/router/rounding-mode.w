xp mode[1] address(0x7e0c) = {0x03c2};  // expect-warning: rounding-mode
sp x = -1.5;
assert(mode[0] == 0x03c2 && (xp)x == -1);
