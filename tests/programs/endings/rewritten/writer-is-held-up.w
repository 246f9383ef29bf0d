// expect-status: deadlock
// The first PE waits at a color that the second would configure, but the third is to blame.
// expect-words: cause: PE (2, 0) ended at
// expect-words: PE (0, 0) waits in turn
import id_registers, router_registers;
xp socket link, go;
xp got;

if (column_id[0] == 0) {
  route_of[4] = FROM_R | TO_C;
  got = link[];
} else if (column_id[0] == 1) {
  got = go[];
  route_of[4] = FROM_C | TO_L;
  link[] <- got;
} else if (got == 1) {
  go[] <- 1;
}
