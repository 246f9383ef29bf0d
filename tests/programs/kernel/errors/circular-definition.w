xp const A = B;  // expect-error: circular-definition
xp const B = A;
