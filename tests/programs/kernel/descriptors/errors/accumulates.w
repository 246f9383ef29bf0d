sp v[2];
iterator it = ∀k in [0, 2) v[k];
it[] += 3;  // expect-error: not-assignable
