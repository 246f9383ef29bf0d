// The PEs at (0, 0) and (3, 2) each send the other its own x. expect-print: from 3
socket mail;
import id_registers;
main {
  u32 x = 3 - column_id[0], y = 2 - row_id[0], way = 0x40;
  if (y == 0) way = 0x80;
  u32 header = x << 20 | y << 8 | way | 1;
  u32 own = column_id[0];
  mail[] <- header;
  mail[] <- own;
  u32 heard = mail[];
  u32 got = mail[];
  assert(got == x);
  print("from", got);
}
