sp t, u, w, v[2];
xp n, counts[2];
let k in [0, 2);
parallel {
  { [[dot.load(off)]] ∀k t = ∑ v[k];  [[dot.state(on)]] ∀k t = ∑ v[k]; }
  ∀k u = ∑ v[k];  // expect-warning: shared-accumulator
  ∀k n = ∑ counts[k];
}
parallel {
  ∀k t = ∑ v[k];
  ∀k u = ∑ v[k];
}
#pragma teardown on
{ ∀k w = ∑ v[k]; }  // expect-warning: shared-accumulator
