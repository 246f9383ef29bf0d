// expect-status: deadlock
// expect-words: cause: PE (0, 0) has sent only part of a packet
// expect-words: the thread that could send the rest waits at
import id_registers;
u32 socket mail;
u32 got;

if (column_id[0] == 0) {
  mail[] <- (u32)2 << 20 | 1;
  got = mail[];
  mail[] <- got;
} else if (column_id[0] == 2) {
  got = mail[] + mail[];
  mail[] <- 0;
}
