// The loop of countdown.csv: each pass stores, decrements and tests.

xp param PASSES;
xp last;

main {
  xp left = PASSES;
  while (left > 0) {
    last = left;
    left -= 1;
  }
}
