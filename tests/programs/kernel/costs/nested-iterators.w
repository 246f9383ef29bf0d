// Iterators of several levels stay in their registers while there is one for each.
// tune: core.extended_descriptors=2 scalar.reload=100
sp v[8], t;
let lap in [0, ∞), k in [0, 3);
iterator a = ∀lap ∀k v[2 * k];
iterator b = ∀lap ∀k v[2 * k + 1];
iterator unused = ∀lap ∀k v[k];
phase "two" t = a[] + b[];  // expect-phase: two 1
