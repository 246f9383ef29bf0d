sp t, v[2];
let k in [0, 2);
function more() { ∀k t = ∑ v[k]; }  // expect-error: misplaced-sum
[[dot.state(on)]] { ∀k t = ∑ v[k]; more(); }
