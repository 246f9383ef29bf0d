// Counts the PEs of a row: each tells the next how many came before.
xp param W;
socket link;
xp column[1] address(0x7c46);
main {
  xp before = 0;
  if (column[0] > 0) before = link[];
  assert(before == column[0]);
  if (column[0] < W - 1) link[] <- before + 1;
}
