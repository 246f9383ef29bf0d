// expect-status: deadlock
// expect-words: cause: PE (1, 0) has not written a route for color `c`
// expect-words: its router holds 1 wavelet from the left
// expect-words: a thread could write that route at
// expect-words: configured-too-late.w:14, but waits at
// expect-words: got no further than PE (1, 0), where the kernel has not written a route for that color
import id_registers, router_registers;
xp socket link;
xp got;
if (column_id[0] == 0) {
  link[] <- 1;
} else {
  got = link[];
  route_of[4] = FROM_L | TO_C;
}
