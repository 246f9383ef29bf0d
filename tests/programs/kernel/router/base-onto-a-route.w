// expect-status: fault   expect-words: which `.base` cannot reach
xp routes[24], where = 0x7c00;
routes.base = where;
routes[0] = 0x90;  // expect-error: address-out-of-bounds
