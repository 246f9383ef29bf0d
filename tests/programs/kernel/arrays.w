xp const n = 2;
sp m[r=n][n=n+2];
u16 z[n=2] = {7};
xp flat[2][2] = {1, 2, 3}, counted[] = {4, 5, 6};
assert(m[1][3] == 0 && z[0] == 7 && z[1] == 0 && flat[1][0] == 3 && flat[1][1] == 0);
assert(counted[2] == 6);
pass in [0, 2) {
  xp local[3] = {pass + 1};
  assert(local[0] == pass + 1 && local[2] == 0);
  local[2] = 9;
}
