sp x = 1  // expect-error: syntax
sp y;
