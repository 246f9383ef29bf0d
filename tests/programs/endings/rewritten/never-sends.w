// expect-status: deadlock
// expect-words: cause: PE (0, 0) runs `never-sends`, which never sends on color `c`
import id_registers, router_registers;
xp socket link [[id=0]];
xp got;

if (column_id[0] == 1) got = link[];

#pragma teardown on
{ receive_on(0, 4); send_on(0, 4); }
