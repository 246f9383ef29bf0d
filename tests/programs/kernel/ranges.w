xp n = 2, passes;
let i in [0, n);
let j in [0, i);
n = 4;
∀i ∀j passes += 1;
assert(passes == 6);
∀i { n = 0; passes += 1; }  // The bounds are read once.
assert(passes == 10);
∀i passes = 0;
∀k in [3, 1) passes = 0;
k in [-2, 0) passes += k;  // expect-note: scalar-loop
assert(passes == 7);
