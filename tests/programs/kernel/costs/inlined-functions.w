// With no cost for a call, every function is inlined, and its arguments and result are not copied.
// tune: scalar.call=0
sp x, a[1];
function next(sp v) { return v + 1; }
phase "first" x = next(x);       // expect-phase: first 1
phase "second" x = next(a[0]);   // expect-phase: second 2
phase "both" x = next(next(x));  // expect-phase: both 2
