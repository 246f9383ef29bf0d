// expect-status: deadlock
// expect-words: cause: PE (0, 0) has no output queue with color `c`
// expect-words: no thread or handler can recolor an output queue any more
import id_registers, router_registers;
xp socket link [[id=0]];
xp got;

if (column_id[0] == 0) {
  send_on(0, 9);
  if (got == 1) link[] <- 1;
} else {
  got = link[];
}

#pragma teardown on
{ receive_on(0, 4); }
