sp v[4];
xp n = 2;
iterator it = ∀j in [0, 2) ∀k in [0, n) v[k];  // expect-error: not-constant
