hp x;  // expect-error: unsupported
