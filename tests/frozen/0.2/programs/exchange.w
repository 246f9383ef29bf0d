import "collectives/all_to_all", id_registers;

sp x[all_to_all_room(3)], spare[all_to_all_room(3)];
main {
  ∀k in [0, 3) x[k] = 10 * column_id[0] + k;
  all_to_all(x, spare, 3);
  assert(x[2] == 20 + column_id[0]);
}
