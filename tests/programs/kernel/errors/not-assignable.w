i in [0, 2) i = 1;  // expect-error: not-assignable
