sp socket s;
sp t, u, v[2];
let k in [0, 2);
∀k u = ∑ v[k];
forever dispatch(s) { wavelet() { ∀k u = ∑ v[k]; } }  // expect-warning: shared-accumulator
[[dot.state(on)]] ∀k t = ∑ v[k];
s[] <- t;
