// One operation a statement. A multiply-add counts as one.
xp param N;
sp x[N], y[N], z[N];
sp difference[N];

main {
  let i in [0, N);
  forall i difference[i] = x[i] - y[i];
  forall i z[i] = x[i] + y[i];
  forall i z[i] = difference[i] * z[i] + 1;
}
