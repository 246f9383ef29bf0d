// Works out z = 3 x + y - 1 in two ways.
xp param N;
sp x[N], y[N];
sp slow[N], fast[N];

main {
  let i in [0, N);

  phase "one statement" {
    forall i slow[i] = 3 * x[i] + y[i] - 1;
  }
  phase "two statements" {
    forall i fast[i] = 3 * x[i] + y[i];
    forall i fast[i] -= 1;
  }
}
