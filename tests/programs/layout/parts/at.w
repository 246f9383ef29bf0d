// Checks that it runs on the PE (X, Y), and says so.
xp param X, Y;
xp row[1] address(0x7c45);
xp column[1] address(0x7c46);
main {
  assert(column[0] == X && row[0] == Y);
  print("in place");
}
