// Sends 1, 2 and 3, with two control wavelets between them. No core sees those: each command has
// its third bit set. BACK is the second command: 5 to advance, 6 to reset.
u16 param BACK;
socket out;
main {
  xp one = 1;
  out[] <- one;
  out[] <- control({0x9249, 0x0940});
  out[] <- one + 1;
  if (BACK == 6) out[] <- control({0x9249, 0x0980});
  else           out[] <- control({0x9249, 0x0940});
  out[] <- one + 2;
}
