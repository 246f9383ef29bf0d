// expect-status: fault
xp n = 1;
assert(n == 2, "n is", n);  // expect-error: assertion-failed
