sp a, b[2] = {1, 2,}, c = 1.0f, d[2][2] bank(2) = {{1}, {3, 4}};;
const xp N = 2;
xp const M = N + 1;
function twice(sp x) { return 2 * x; };
main() {
  let i ∈ [0, 2), j ∈ [0, N);;
  ∀i,j d[i][j] += b[j];
  xp k = 0;
  while (k<-1 || k < M) { sp step; step += 1; a += step; k++; };
  if (a == 3) { c /= 4; }; else c = 0;
  assert(c == .25 && d[0][1] == 2 && d[1][1] == 6 && twice(a) == 6);
}
