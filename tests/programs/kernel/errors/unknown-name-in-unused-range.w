let i in [0, MISSING);  // expect-error: unknown-name
