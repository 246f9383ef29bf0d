// A comparison is followed by a conditional jump for each outcome, and each arm ends with a jump.
// tune: compiler.falls_through=0 scalar.branch=100 scalar.jump=10
sp one = 1, two = 2, z;
xp k = 1;
phase "holds" if (one < two) z += one;                      // expect-phase: holds 112
phase "fails" if (one > two) z += one;                      // expect-phase: fails 102
phase "first arm" if (one < two) z += one; else z -= one;   // expect-phase: first arm 112
phase "other arm" if (one > two) z += one; else z -= one;   // expect-phase: other arm 113
phase "number" if (k) z += one;                             // expect-phase: number 112

// The hardware tests for `==`, so with `!=` it is the first arm that waits for the second jump.
phase "equal" if (one == one) z += one;                     // expect-phase: equal 112
phase "unequal" if (one != two) z += one;                   // expect-phase: unequal 113
phase "not unequal" if (one != one) z += one;               // expect-phase: not unequal 101

// Two passes of 112, and 112 for the way out.
phase "while" while (k < 3) k++;                            // expect-phase: while 336
