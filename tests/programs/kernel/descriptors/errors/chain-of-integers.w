xp t, v[2];
[[dot.state(on)]] ∀k in [0, 2) t = ∑ v[k];  // expect-error: misplaced-sum
