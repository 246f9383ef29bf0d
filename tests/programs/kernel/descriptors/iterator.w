sp v[12] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, got[8], t;
let lap in [0, ∞), r in [0, 3), c in [0, 2);
iterator pairs = ∀lap ∀r ∀c v[4 * r + c];
iterator back = k in [0, 12, 3) v[11 - (k + 1)];

∀k in [0, 8) got[k] = pairs[];
print(got);  // expect-print: [0, 1, 4, 5, 8, 9, 0, 1]

// It keeps its place between statements and calls.
function next() { return pairs[]; }
t = next() * 2.0;
pairs[] = t;
assert(t == 8 && v[5] == 8 && pairs[] - pairs[] == -1);

reset pairs;
pairs.len = 2;
∀k in [0, 4) pairs[] = back[] + 0.5;
print(v);  // expect-print: [10.5, 7.5, 2, 3, 4.5, 8, 6, 7, 8, 9, 10, 11]
