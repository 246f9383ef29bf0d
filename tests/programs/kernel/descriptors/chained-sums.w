sp p[2] = {1, 2}, t = -1, u;
let k in [0, 2);
[[dot.load(off)]] ∀k t = ∑ p[k] * p[k];
[[dot.state(on), dot.load(off)]] {
  ∀k t = ∑ p[k] * p[k];
  u = t * 2;
  ∀k t = ∑ p[k];
}
assert(t == -1 && u == -2);
#pragma dot state on
∀k t = 2 * (∑ p[k] * p[k]);
assert(t == 36);

// The accumulator survives a loop's back edge, and any sum leaves its total there.
∀k t = ∑ p[k];
∀pass in [0, 3) {
  ∀k [[dot.state(on)]] u = ∑ p[k];
  print(u);
}
assert(t == 3 && u == 12);
