xp x = 1;
{ xp x = 2; { xp x = x + 1; assert(x == 3); } assert(x == 2); }
main {
  xp param K = 4;
  socket s;
  struct pair { xp a, b; } p = {K, x};
  s[] <- p.a + p.b;
  assert((xp)s[] == 5);
}
