// expect-status: deadlock
// expect-words: and could send on color `c` only in a teardown handler that nothing starts
import id_registers, router_registers;
xp socket link;
xp got;

if (column_id[0] == 1) got = link[];

#pragma teardown on
{ link[] <- 1; }
