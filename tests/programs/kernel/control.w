// The commands keep these wavelets from the core, so it sees only the value after them.
socket s;
wv control = {0x9249, 0x0940};
s[] <- control(control);
s[] <- control({0x9249, 0x0980});
s[] <- control(advance);
s[] <- control(reset);
s.flip;
s[] <- 5;
assert((xp)s[] == 5);
