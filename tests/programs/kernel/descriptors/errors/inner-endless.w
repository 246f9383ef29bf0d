sp v[4];
iterator it = ∀k in [0, 4) ∀lap in [0, ∞) v[k];  // expect-error: bad-size
