socket s;
xp seen = late;  // The constant below is loaded first.
xp late = 5;
s[] <- 2.0;
sp a <- s[], b ← a + 1, c <+- b, d -= c, e += 4;
assert(seen == 5 && a == 2 && b == 3 && c == 3 && d == -3 && e == 4);
