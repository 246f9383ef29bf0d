north[] <- 1.0;  // expect-error: unknown-name
