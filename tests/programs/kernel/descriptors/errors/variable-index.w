sp v[4];
xp n = 2;
iterator it = ∀k in [0, 2) v[k + n];  // expect-error: not-constant
