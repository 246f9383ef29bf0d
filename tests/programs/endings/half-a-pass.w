// Once one branch has read, the other no longer waits at the first read of the pass.
// expect-status: deadlock
sp socket s, t;
sp x, y;
main {
  s[] <- 1;
  if (x > 0) t[] <- 1;
  forever parallel {
    x = s[];
    y = t[];  // expect-error: deadlock
  }
}
