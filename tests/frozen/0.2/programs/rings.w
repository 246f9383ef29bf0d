import "collectives/rings";

sp x[12];
main {
  ∀k in [0, 12) x[k] = k;
  reduce_scatter(x, 12, SUM);
  assert(x[chunk_start(12)] == 6 * chunk_start(12) && chunk_end(12) == chunk_start(12) + 2);
  all_gather(x, 12);
  ring_allreduce(x, 12, MAX);
  assert(x[11] == 66);
}
