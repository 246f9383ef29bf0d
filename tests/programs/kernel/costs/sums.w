// A sum pays for each row, and the rows of a nest are the passes of a counted loop.
// tune: compiler.descriptor_load=0 vector.dot_row=1000 vector.drain=500
// tune: scalar.branch=100 scalar.loop=10
sp a[4] bank(0), m[2][4] bank(2), t;
let lap in [0, ∞), r in [0, 2), k in [0, 4);
iterator walk = ∀lap ∀k a[k];
phase "one row" ∀k t += a[k] * m[0][k];                   // expect-phase: one row 1004
phase "two rows" ∀r ∀k t += a[k] * m[r][k];               // expect-phase: two rows 2138
phase "iterator" ∀k t += walk[] * a[k];                   // expect-phase: iterator 504
phase "kept" [[dot.state(on), dot.load(off)]] ∀k t = ∑ a[k] * m[0][k];  // expect-phase: kept 4
