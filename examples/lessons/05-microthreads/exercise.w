// Receive N reds and N blues, in whatever order they are sent.
xp param N;
sp socket reds, blues;
sp red[N], blue[N];

main {
  let k in [0, N);
  forall k red[k] <- reds[];
  forall k blue[k] <- blues[];
}
