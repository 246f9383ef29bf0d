// Two chains of half the length run at once, and meet at the root.
xp param W, ROOT;
sp socket rightward, leftward, total;
xp column address(0x7c46);

sp value;

main {
  if (column < ROOT) {
    if (column > 0) value += rightward[];
    rightward[] <- value;
    value <- total[];
  } else if (column > ROOT) {
    if (column < W - 1) value += leftward[];
    leftward[] <- value;
    value <- total[];
  } else {
    value += rightward[] + leftward[];
    total[] <- value;
  }
}
