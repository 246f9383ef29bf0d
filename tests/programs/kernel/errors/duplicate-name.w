sp x;
xp x;  // expect-error: duplicate-name
