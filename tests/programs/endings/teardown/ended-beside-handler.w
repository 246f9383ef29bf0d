// expect-status: deadlock
// expect-words: cause: PE (0, 0) ended at
// expect-words: and will not send on color `c` again
import id_registers, router_registers;
xp socket link;
xp got;

if (column_id[0] == 0) link[] <- 1; else got = link[] + link[];

#pragma teardown on
{}
