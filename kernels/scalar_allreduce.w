// Adds up one number from each PE of a grid, and gives every PE the total.
//
// Partial sums move right along each row, and then up the last column. The top right PE sends the
// total once, and the routers copy it to all the others. scalar_allreduce.paint has the routes.

xp param W, H;            // The grid's columns and rows of PEs.
xp param X0 = 1, Y0 = 1;  // Where its bottom left PE lies in the whole layout.

sp socket row_sum, column_sum, total;

// The id registers, row_id and column_id, count from the corner of the whole layout and not from
// that of the grid. So the tests below compare them with X0 and Y0.
import id_registers;

function allreduce(sp value) -> sp {
  xp const last_x = X0 + W - 1, last_y = Y0 + H - 1;
  xp x = column_id[0], y;  // Only the last column needs y.

  if (W == 1) y = row_id[0];
  if (x > X0) {
    y = row_id[0];  // Here, the wait for the sum hides the cost of the read.
    value += row_sum[];
  }
  if (x < last_x) {
    row_sum[] <- value;
  } else {
    if (y > Y0) value += column_sum[];
    if (y < last_y) column_sum[] <- value;
    else if (W > 1 || H > 1) total[] <- value;  // A lone PE has no one to tell.
  }
  if (x < last_x || y < last_y) value = total[];
  return value;
}
