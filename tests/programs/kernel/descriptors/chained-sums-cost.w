sp v[9], t;
iterator a = ∀lap in [0, ∞) ∀k in [0, 9) v[k];
iterator b = ∀lap in [0, ∞) ∀k in [0, 9) v[k];
let k in [0, 3);
phase "kept" [[dot.state(on), dot.load(off)]] {  // expect-phase: kept 6
  ∀k t = ∑ a[] * b[];
  ∀k t = ∑ a[] * b[];
}
phase "scalar" a[] = b[] * t;  // expect-phase: scalar 1
