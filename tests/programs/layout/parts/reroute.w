// Gives color C the route WORD.
xp param C, WORD;
xp route[1] address(0x7c00 + C);
main { route[0] = WORD; }
