socket out [[dir=out]];
stream s;
s = out;  // expect-error: wrong-direction
