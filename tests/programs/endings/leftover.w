sp socket s;  // expect-warning: wavelets-left
s[] <- 1;
s[] <- 2;
assert(s[] == 1);
