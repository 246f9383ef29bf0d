// A comparison is followed by one conditional jump, which is not taken if it holds.
// tune: compiler.falls_through=1 scalar.branch=100 scalar.jump=10
sp one = 1, two = 2, z;
xp k = 1;
phase "holds" if (one < two) z += one;                      // expect-phase: holds 3
phase "fails" if (one > two) z += one;                      // expect-phase: fails 101
phase "first arm" if (one < two) z += one; else z -= one;   // expect-phase: first arm 13
phase "other arm" if (one > two) z += one; else z -= one;   // expect-phase: other arm 102
phase "unequal" if (one != two) z += one;                   // expect-phase: unequal 3

// Two passes of 13, and 101 for the way out.
phase "while" while (k < 3) k++;                            // expect-phase: while 127
