// expect-status: deadlock
// expect-words: cause: PE (1, 0) takes color `c` from the right
// expect-words: its route is [R>C], as its kernel wrote it
import id_registers, router_registers;
xp socket link;
xp got;

if (column_id[0] == 0) {
  link[] <- 1;
} else {
  route_of[4] = FROM_R | TO_C;
  got = link[];
}
