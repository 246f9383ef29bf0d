import "collectives/in_router";

sp x[1] = {1.0}, y[1] = {2.0};
main {
  reduce_in_routers(y, 1);
  allreduce_in_routers(x, 1);
  assert(x[0] == 6 && barrier_in_routers() == 6);
}
