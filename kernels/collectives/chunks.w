// Which part of a vector belongs to which PE.
//
// The vector is cut into a band for each row of the grid, and each band into a chunk for each PE
// of that row. Chunks differ in length by at most one, and may be empty. Eleven on 3 x 2 PEs:
//
//     row 1     5 6 | 7 8 | 9 10
//     row 0       0 | 1 2 | 3 4

import id_registers;

xp param GRID_COLUMNS, GRID_ROWS;
xp param GRID_X = 0, GRID_Y = 0;  // Where the grid's bottom left PE lies in the whole layout.

// Where part number `part` starts, when the range [low, high) is cut into so many `parts`.
inline function cut(i32 low, i32 high, i32 parts, i32 part) -> i32 {
  return low + part * (high - low) / parts;
}

// This PE's place in the grid.
inline function own_column() -> i32 { return GRID_COLUMNS == 1 ? 0 : column_id[0] - GRID_X; }
inline function own_row() -> i32 { return GRID_ROWS == 1 ? 0 : row_id[0] - GRID_Y; }

// The band of this PE's row is [band_start, band_end).
inline function band_start(i32 length) -> i32 { return cut(0, length, GRID_ROWS, own_row()); }
inline function band_end(i32 length) -> i32 { return cut(0, length, GRID_ROWS, own_row() + 1); }

// And its chunk is [chunk_start, chunk_end).
inline function chunk_start(i32 length) -> i32 {
  return cut(band_start(length), band_end(length), GRID_COLUMNS, own_column());
}
inline function chunk_end(i32 length) -> i32 {
  return cut(band_start(length), band_end(length), GRID_COLUMNS, own_column() + 1);
}
