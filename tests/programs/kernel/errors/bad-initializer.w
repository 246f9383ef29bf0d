sp a[2] = {1, 2, 3};  // expect-error: bad-initializer
