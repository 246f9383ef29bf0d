sp v[9];
iterator it = ∀k in [0, 3) v[k * k];  // expect-error: bad-declaration
