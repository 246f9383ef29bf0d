sp m[2][2];
iterator it = ∀k in [0, 2) m[k];  // expect-error: type-mismatch
