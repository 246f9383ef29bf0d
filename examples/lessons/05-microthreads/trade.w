// Two PEs trade arrays, and need not agree on who speaks first.
xp param N;
sp socket out, in;
sp mine[N], theirs[N];

main {
  let k in [0, N);
  phase "trade" parallel {
    forall k out[] <- mine[k];
    forall k theirs[k] <- in[];
  }
}
