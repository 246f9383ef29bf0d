sp x;
wv:x <- 1.0;  // expect-error: syntax
