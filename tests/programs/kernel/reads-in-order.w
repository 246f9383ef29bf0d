sp socket s;
s[] <- 1; s[] <- 2; s[] <- 3;
assert(s[] - s[] * s[] == -5);
s[] <- 2; s[] <- 1;
assert(s[] > s[]);
s[] <- 9;
assert(!(0 && s[] > 0));  // Both sides are worked out, so no wavelet is left.
