// The root is now in the middle, and knows nothing of the PEs to its right. Add them in.
xp param W, ROOT;
sp socket rightward, leftward, total;
xp column address(0x7c46);

sp value;

main {
  if (column > 0 && column <= ROOT) value += rightward[];
  if (column < ROOT) rightward[] <- value;

  if (column == ROOT) total[] <- value;
  else value <- total[];
}
