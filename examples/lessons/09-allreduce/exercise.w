// The root is now in the middle, and knows nothing of the PEs to its right. Add them in.
xp param W, ROOT;
sp socket rightward, leftward, total;
import id_registers;

sp value;

main {
  if (column_id[0] > 0 && column_id[0] <= ROOT) value += rightward[];
  if (column_id[0] < ROOT) rightward[] <- value;

  if (column_id[0] == ROOT) total[] <- value;
  else value <- total[];
}
