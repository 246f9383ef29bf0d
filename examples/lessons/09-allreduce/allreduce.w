// Gives every PE of a row the sum of all their values. The root is the last PE.
xp param W, ROOT;
sp socket rightward, leftward, total;
xp column address(0x7c46);

sp value;

main {
  if (column > 0) value += rightward[];
  if (column < ROOT) rightward[] <- value;

  if (column == ROOT) total[] <- value;
  else value <- total[];
}
