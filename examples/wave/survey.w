// Finds the highest of one value from each sea PE, and sends it to the host.
//
// The value runs east along each row and then north up the last column. No PE waits for the
// answer, so the survey of one step overlaps the next step.
xp param W, H;
sp socket along_row, up_column, crest;

// Where this PE is. The shore takes row and column 0, so the sea runs from 1 to W and H.
xp pe_row address(0x7c45);
xp pe_column address(0x7c46);

function report_highest(sp highest) {
  if (pe_column > 1) highest = max(highest, along_row[]);
  if (pe_column < W) {
    along_row[] ← highest;
    return;
  }

  if (pe_row > 1) highest = max(highest, up_column[]);
  if (pe_row < H) up_column[] ← highest;
  else crest[] ← highest;
}
