// Sends N reds and N blues: first half of the reds, then all the blues, then the other reds.
xp param N;
sp socket reds, blues;

main {
  forall k in [0, N / 2) reds[] <- 1;
  forall k in [0, N) blues[] <- 2;
  forall k in [N / 2, N) reds[] <- 1;
}
