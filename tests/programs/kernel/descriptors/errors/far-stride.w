sp v[4];
iterator it = ∀k in [0, 4) v[k * 1000000000];  // expect-error: bad-size
