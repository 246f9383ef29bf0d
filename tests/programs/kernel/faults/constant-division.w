// expect-status: fault
xp n = 1 / 0;  // expect-error: divide-by-zero
