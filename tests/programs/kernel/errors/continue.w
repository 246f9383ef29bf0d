forever { continue; }  // expect-error: syntax
