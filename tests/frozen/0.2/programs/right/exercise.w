xp x, y;
main { y = 2 * x; }
