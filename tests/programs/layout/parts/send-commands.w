// Sends a control wavelet whose first two commands are FIRST and SECOND (0 none, 1 advance,
// 2 reset), and then 7. Every command is kept from the cores.
u16 param FIRST, SECOND;
socket out;
main {
  out[] <- control({0x9249, 0x0900 | FIRST << 6 | SECOND << 9});
  xp value = 7;
  out[] <- value;
}
