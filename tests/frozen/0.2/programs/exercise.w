xp x, y;
main { y = x; }
