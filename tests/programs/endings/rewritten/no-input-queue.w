// expect-status: deadlock
// expect-words: cause: PE (1, 0) has no input queue with color `c`
// expect-words: no thread or handler can recolor an input queue any more
// expect-words: where no input queue has that color
import id_registers, router_registers;
xp socket link [[id=0]];
xp got;

if (column_id[0] == 0) {
  ∀i in [0, 99) link[] <- i;
} else {
  receive_on(0, 9);
  if (got == 1) got = link[];
}
