xp param N;
sp socket items;
sp root;

main {
  phase "consume" forall k in [0, N) root = sqrt(items[]);
}
