socket s [[dir=in]];
s[] <- 1;  // expect-error: wrong-direction
