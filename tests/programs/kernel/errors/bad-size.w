sp a[1 - 2];  // expect-error: bad-size
