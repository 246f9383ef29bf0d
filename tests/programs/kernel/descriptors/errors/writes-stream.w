stream s;
s[] <- 1.0;  // expect-error: unsupported
