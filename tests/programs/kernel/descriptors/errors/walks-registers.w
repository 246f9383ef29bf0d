xp routes[24] address(0x7c00);
iterator it = ∀k in [0, 2) routes[k];  // expect-error: bad-address
