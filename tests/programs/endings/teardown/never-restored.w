// expect-status: deadlock
// expect-words: cause: PE (1, 0) has color `c` torn down
// expect-words: no thread or handler can write that route any more
import id_registers, router_registers;
xp socket link;
xp got;

if (column_id[0] == 0) {
  link[] <- control(TEARDOWN);
} else {
  route_of[4] = FROM_L | TO_C;
  got = link[];
}
