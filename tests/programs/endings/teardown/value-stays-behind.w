// expect-words: 2 wavelets on color `c` got no further than PE (0, 0), where that color is torn down
import id_registers, router_registers;
xp socket link;
xp got;

if (column_id[0] == 0) {
  link[] <- control(TEARDOWN);
  link[] <- 1;
  link[] <- control(TEARDOWN);  // expect-warning: wavelets-unrouted
}
