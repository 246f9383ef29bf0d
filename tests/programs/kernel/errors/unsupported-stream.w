sp stream s;  // expect-error: unsupported
