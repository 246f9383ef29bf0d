iterator it = {0, 4};  // expect-error: unsupported
