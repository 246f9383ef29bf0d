// expect-status: deadlock
// expect-words: cause: PE (1, 0) has a filter that dropped the last wavelet on color `c`
// expect-words: ate-the-last.w:8, kept 2 wavelets and dropped 3
// expect-words: PE (0, 0) ended at
import id_registers, router_registers;
xp socket link;
xp got;
filter first[counter] = {.limit = 2, .maxpass = 0, .socket = link};

if (column_id[0] == 0) ∀i in [0, 5) link[] <- i; else ∀i in [0, 3) got = link[];
