// expect-status: deadlock
// expect-words: cause: PE (1, 0) does not forward the packets of color `post`: the layout gives it no `mp`
// expect-words: got no further than PE (1, 0), whose router does not forward packets
import id_registers;
u32 socket mail;
u32 got;

if (column_id[0] == 0) mail[] <- (u32)2 << 20; else got = mail[];
