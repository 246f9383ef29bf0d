sp t, v[2];
[[dot.keep(on)]] ∀k in [0, 2) t = ∑ v[k];  // expect-error: bad-attribute
