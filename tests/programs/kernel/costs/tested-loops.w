// A loop with a choice in it compares its index before every pass, and steps no descriptors.
// tune: scalar.loop=10 scalar.branch=100 scalar.jump=1
xp t, k, none, n[4];

// 102 to enter, three tests of 102, two steps of 111, and 113 for the last.
phase "three passes" ∀i in [0, 3) if (k > 0) t += k;   // expect-phase: three passes 743
phase "indexed" ∀i in [0, 3) if (n[i] > 0) t += k;     // expect-phase: indexed 746
phase "no pass" ∀i in [0, none) if (k > 0) t += k;     // expect-phase: no pass 104

// A `?:` with a long arm jumps: 437 for the loop, and three times a test of 101, 2 and a jump.
phase "long choice" ∀i in [0, 3) t = k == 0 ? n[0] + k : k;  // expect-phase: long choice 749
