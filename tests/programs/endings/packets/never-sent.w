// expect-status: deadlock
// expect-words: cause: PE (2, 0) waits for a packet on color `post` that nobody has sent
// expect-words: packets lie unread at PE (1, 0)
import id_registers;
u32 socket mail;
u32 got;

if (column_id[0] == 0) mail[] <- (u32)1 << 20;
if (column_id[0] == 2) got = mail[];
