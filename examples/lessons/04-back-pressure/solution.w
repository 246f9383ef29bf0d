// One PE speaks first while the other listens, so the circle of waits cannot close.
xp param N, IS_LEFT;
sp socket out, in;
sp mine[N], theirs[N];

main {
  let k in [0, N);
  if (IS_LEFT) forall k out[] <- mine[k];
  forall k theirs[k] <- in[];
  if (!IS_LEFT) forall k out[] <- mine[k];
}
