// expect-status: deadlock
// expect-words: cause: PE (2, 0) ended at
// expect-words: will not receive on color `post` again
// expect-words: 2 router buffers, the input queue of PE (2, 0)
import id_registers;
u32 socket mail;
u32 got;

if (column_id[0] == 2) got = mail[];
if (column_id[0] == 0) ∀i in [0, 99) mail[] <- (u32)2 << 20;
