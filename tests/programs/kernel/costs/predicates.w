// Arms that only copy between registers run under a predicate, and take no jump.
// tune: scalar.branch=100 scalar.jump=10
sp one = 1, two = 2, z, a[1];
xp k;
phase "first arm" if (one < two) z = one; else z = 0;   // expect-phase: first arm 3
phase "other arm" if (one > two) z = one; else z = 0;   // expect-phase: other arm 3
phase "lone arm" if (one < two) { z = one; }            // expect-phase: lone arm 3
phase "choice" z = one < two ? one : two;               // expect-phase: choice 3
phase "stores" if (one < two) a[0] = one;               // expect-phase: stores 112
phase "long choice" z = one < two ? one : a[0] * two;   // expect-phase: long choice 112
// A test of 102, the load and the multiply, and the jump that ends this arm too.
phase "long other" z = one > two ? one : a[0] * two;    // expect-phase: long other 114

// To be 0 or 1, a predicate takes two moves.
phase "as a number" k = one < two;                      // expect-phase: as a number 3
phase "both" k = one < two && two < one;                // expect-phase: both 7
