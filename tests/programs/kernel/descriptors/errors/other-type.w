sp v[2];
xp iterator it = ∀k in [0, 2) v[k];  // expect-error: type-mismatch
