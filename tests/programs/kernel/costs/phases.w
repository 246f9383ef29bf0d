// tune: scalar.branch=100 scalar.jump=10
sp x;
function early() { phase "left" { x += 1; if (x > 0) return; x += 1; } }
phase "free" { print("x", x + 1); assert(x * 2 == 0); if (x > 5) print("large"); }  // expect-phase: free 0
phase "one" x = x * 2 + x;  // expect-phase: one 1
// The phase ends before the jump of the `return`: an add, a comparison and a taken branch.
early();  // expect-phase: left 102
