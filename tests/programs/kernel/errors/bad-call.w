sp x = min(1);  // expect-error: bad-call
