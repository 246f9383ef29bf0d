xp x, y;
main { y = 3 * x; }
