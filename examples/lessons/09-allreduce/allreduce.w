// Gives every PE of a row the sum of all their values. The root is the last PE.
xp param W, ROOT;
sp socket rightward, leftward, total;
import id_registers;

sp value;

main {
  if (column_id[0] > 0) value += rightward[];
  if (column_id[0] < ROOT) rightward[] <- value;

  if (column_id[0] == ROOT) total[] <- value;
  else value <- total[];
}
