// The answer is right, but it comes too late. Use vector instructions.
xp param N;
sp x[N], y[N], z[N];

main {
  let i in [0, N);
  forall i z[i] = (x[i] - y[i]) * (x[i] + y[i]) + 1;
}
