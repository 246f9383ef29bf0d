// Iterators, streams, chained sums, and functions that the compiler runs.
function bits(xp n) -> xp { xp count; while (n > 1) { n /= 2; count++; } return count; }

sp v[12], t, levels[bits(8)], ones[1] = {1.0};
let lap in [0, ∞), r in [0, 3), c in [0, 2), k in [0, 12);
iterator pairs = ∀lap ∀r ∀c v[4*r + c];
iterator same = ∀lap ones[0];
u64 sources[2];
stream from;

main {
  ∀k v[k] = k;
  t = pairs[] + pairs[] + pairs[];
  assert(t == 5);
  reset pairs;
  sources[0] = pairs;
  sources[1] = same;
  from = sources[1];
  [[dot.load(off)]] ∀k t = ∑ from[] * v[k];
  [[dot.state(on)]] ∀k t = ∑ v[k] * v[k];
  assert(t == 66 + 506);
  levels[2] = t;
}
