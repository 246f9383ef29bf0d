// Makes color 4 come from the left, and receives on it.
socket from;
xp route[1] address(0x7c04);
main {
  route[0] = 0x0010;
  xp got = from[];
  assert(got == 7);
}
