// expect-status: deadlock
// expect-words: cause: PE (0, 0) ended at
// expect-words: to receive on socket `link` (color `c`): 1 of 2 wavelets received
import id_registers;
xp socket link;
xp stream from;
xp got[2];

from = link;
if (column_id[0] == 0) link[] <- 1; else ∀i in [0, 2) got[i] = from[];
