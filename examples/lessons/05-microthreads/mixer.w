// Sends N reds and N blues, in runs of uneven length.
xp param N;
sp socket reds, blues;
sp red_stock[N], blue_stock[N];

main {
  forall k in [0, N / 3) reds[] <- red_stock[k];
  forall k in [0, N - N / 3) blues[] <- blue_stock[k];
  forall k in [N / 3, N) reds[] <- red_stock[k];
  forall k in [N - N / 3, N) blues[] <- blue_stock[k];
}
