// The two branches name one queue, but only one of them uses it.
socket s;
xp first = 1;
parallel {
  if (first) s[] <- 1;
  if (!first) s[] <- 2;
}
assert((xp)s[] == 1);
