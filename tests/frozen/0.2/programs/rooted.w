import "collectives/reductions", id_registers;

sp x[1];
main {
  x[0] = column_id[0] * row_id[0];
  reduce(x, 1, MAX);
  broadcast(x, 1);
  assert(x[0] == 6);
  barrier();
  x[0] = 1 + column_id[0];
  allreduce(x, 1, MIN);
  allreduce(x, 1, SUM);
  assert(x[0] == 12);
}
