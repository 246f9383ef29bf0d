sp socket s filter(4);  // expect-error: unsupported
