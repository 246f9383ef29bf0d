xp param N;
sp socket items;

main {
  phase "produce" forall k in [0, N) items[] <- 9;
}
