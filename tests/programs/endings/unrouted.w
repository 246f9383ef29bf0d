sp socket s;
s[] <- 1;  // expect-warning: wavelets-unrouted
