// With too few registers, each use of an iterator of several levels fetches it first.
// tune: core.extended_descriptors=1 scalar.reload=100
sp v[8], t;
let lap in [0, ∞), k in [0, 3);
iterator a = ∀lap ∀k v[2 * k];
iterator b = ∀lap ∀k v[2 * k + 1];
iterator flat = ∀lap v[0];
phase "two" t = a[] + b[];            // expect-phase: two 201
phase "vector" ∀k flat[] = a[] * t;   // expect-phase: vector 103
phase "one level" t = flat[] + t;     // expect-phase: one level 1
