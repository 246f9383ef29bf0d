import "collectives/collectives";

sp a[2] = {1, 2}, b[2] = {1, 2};
main {
  allreduce_sum(a, 2);
  reduce_sum(b, 2);
  broadcast(b, 2);
  assert(a[0] == 6 && a[1] == 12 && b[0] == 6 && b[1] == 12);
}
