// Moves its socket from the color that the layout gave it to color 4.
socket from [[dir=in, id=0]];
xp queue[1] address(0x7bc0);
main {
  queue[0] = 4;
  xp got = from[];
  assert(got == 7);
}
