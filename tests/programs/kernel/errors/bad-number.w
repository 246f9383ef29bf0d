sp x = 1.2.3;  // expect-error: bad-number
