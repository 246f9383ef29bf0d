// expect-words: PE (0, 0) promised PE (2, 0) 2 words in a header on color `post`, and sent 0
import id_registers;
u32 socket mail;  // expect-warning: wavelets-missing
u32 got;

if (column_id[0] == 0) mail[] <- (u32)2 << 20 | 2;
if (column_id[0] == 2) got = mail[];
