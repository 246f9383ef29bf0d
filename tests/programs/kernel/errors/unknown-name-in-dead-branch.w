if (0) missing = 1;  // expect-error: unknown-name
