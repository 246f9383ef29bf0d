// Two chains of half the length run at once, and meet at the root.
xp param W, ROOT;
sp socket rightward, leftward, total;
import id_registers;

sp value;

main {
  if (column_id[0] < ROOT) {
    if (column_id[0] > 0) value += rightward[];
    rightward[] <- value;
    value <- total[];
  } else if (column_id[0] > ROOT) {
    if (column_id[0] < W - 1) value += leftward[];
    leftward[] <- value;
    value <- total[];
  } else {
    value += rightward[] + leftward[];
    total[] <- value;
  }
}
