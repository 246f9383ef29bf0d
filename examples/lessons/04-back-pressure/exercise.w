// Two PEs trade arrays. Make that work for any N.
xp param N, IS_LEFT;
sp socket out, in;
sp mine[N], theirs[N];

main {
  let k in [0, N);
  forall k out[] <- mine[k];
  forall k theirs[k] <- in[];
}
