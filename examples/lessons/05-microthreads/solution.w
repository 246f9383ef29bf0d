// Each color has a microthread of its own, which waits without holding up the other.
xp param N;
sp socket reds, blues;
sp red[N], blue[N];

main {
  let k in [0, N);
  parallel {
    forall k red[k] <- reds[];
    forall k blue[k] <- blues[];
  }
}
