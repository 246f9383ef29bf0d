#pragma teardown  // expect-error: unsupported
