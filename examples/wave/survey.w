// Finds the highest of one value from each sea PE, and sends it to the host.
//
// The value runs east along each row and then north up the last column. No PE waits for the
// answer, so the survey of one step overlaps the next step.
xp param W, H;
sp socket along_row, up_column, crest;

// The shore takes row and column 0, so the ids of the sea run from 1 to W and H.
import id_registers;

function report_highest(sp highest) {
  if (column_id[0] > 1) highest = max(highest, along_row[]);
  if (column_id[0] < W) {
    along_row[] ← highest;
    return;
  }

  if (row_id[0] > 1) highest = max(highest, up_column[]);
  if (row_id[0] < H) up_column[] ← highest;
  else crest[] ← highest;
}
