xp const A = 200, B = 200;
sp share = 1.0 / (A * B);  // expect-warning: constant-wraps
i32 points = A * B;        // expect-warning: constant-wraps
points = A * B + 1;        // expect-warning: constant-wraps
share = (sp)(A * B);       // expect-warning: constant-wraps
assert(points == -25535 && share == -25536);

// None of these loses anything by surprise.
i32 const wide = A * B;
xp narrow = A * B;
sp table[A * B / 100];
assert(wide == (i32)A * B && narrow == -25536);
