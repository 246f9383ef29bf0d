// Adds up a vector from each PE of a row. The last PE gets the sum.
xp param W, N;
sp socket link;
xp column address(0x7c46);

sp part[N];

main {
  let k in [0, N);
  if (column == 0)          forall k link[] <- part[k];
  else if (column < W - 1)  forall k link[] <- link[] + part[k];
  else                      forall k part[k] += link[];
}
