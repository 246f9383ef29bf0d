sp x;
reset x;  // expect-error: type-mismatch
