// A prefix sum. Passing each element on as it comes keeps all the PEs at work together.
xp param W, N;
sp socket link;
xp column address(0x7c46);

sp part[N];
sp before[N];

main {
  forall k in [0, N) {
    if (column > 0)      before[k] <- link[];
    if (column < W - 1)  link[] <- before[k] + part[k];
  }
}
