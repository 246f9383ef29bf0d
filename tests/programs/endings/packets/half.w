// expect-status: deadlock
// expect-words: cause: PE (0, 0) has sent only part of a packet on color `post`
// expect-words: it promised PE (2, 0) 3 words in a header on color `post`, and sent 1
// expect-words: which holds up 1 other packet at PE (1, 0)
// expect-words: that is left-over data
// expect-words: and will not send the rest
import id_registers;
u32 socket mail;
u32 got;

if (column_id[0] == 0) {
  mail[] <- (u32)2 << 20 | 3;
  mail[] <- 7;
} else if (column_id[0] == 1) {
  [[scalar]] ∀i in [0, 20) got += 1;
  mail[] <- (u32)2 << 20;
} else {
  ∀i in [0, 5) got = mail[];
}
