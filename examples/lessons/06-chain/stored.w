// As chain.w, but each PE takes in the whole vector before it passes any on.
xp param W, N;
sp socket link;
xp column address(0x7c46);

sp part[N];

main {
  let k in [0, N);
  if (column > 0)      forall k part[k] += link[];
  if (column < W - 1)  forall k link[] <- part[k];
}
