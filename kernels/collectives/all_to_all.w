// Every PE sends each chunk of its vector to that chunk's owner. all_to_all.paint paints the
// routes, and chunks.w says which part of a vector is whose.
//
// A PE is left with a piece from every PE, each as long as its own chunk, row by row from the
// bottom left. With five values on two PEs:
//
//     PE 0    a b | c d e      becomes      a b | v w
//     PE 1    v w | x y z                   c d e | x y z
//
// Every PE must make the same calls in the same order, with the same length of at least 1.

import chunks;

sp socket pass_right, pass_left, pass_up, pass_down;  // Each leads one hop.

// The values that both arrays of `all_to_all` must have room for.
inline function all_to_all_room(i32 length) -> i32 {
  i32 const pes = (i32)GRID_COLUMNS * GRID_ROWS;
  return (length + pes - 1) / pes * pes;
}

// First each column deals its bands to the rows. A PE then holds a band from each PE of its column,
// and deals them along its row one after another.
inline function all_to_all(sp values[], sp spare[], i32 length) {
  if (GRID_ROWS == 1 && GRID_COLUMNS == 1) {
    return;
  } else if (GRID_ROWS == 1) {
    ∀k in [0, length) spare[k] = values[k];
    deal_line(spare, 0, length, values, 0, GRID_COLUMNS, own_column(), pass_right, pass_left);
  } else if (GRID_COLUMNS == 1) {
    ∀k in [0, length) spare[k] = values[k];
    deal_line(spare, 0, length, values, 0, GRID_ROWS, own_row(), pass_up, pass_down);
  } else {
    deal_line(values, 0, length, spare, 0, GRID_ROWS, own_row(), pass_up, pass_down);
    i32 band = band_end(length) - band_start(length);
    i32 dealt = GRID_COLUMNS * (chunk_end(length) - chunk_start(length));
    ∀row in [0, GRID_ROWS) {
      deal_line(spare, row * band, (row + 1) * band, values, row * dealt,
                GRID_COLUMNS, own_column(), pass_right, pass_left);
    }
  }
}

// Deals from[low, high) along a line, and lays the pieces that it gets side by side from to[start].
//
// In each direction a PE sends all that it has for the PEs ahead, the nearest one's first. Then it
// takes the same from each PE behind it, nearest first: it keeps one piece, and passes on the rest.
inline function deal_line(sp from[], i32 low, i32 high, sp to[], i32 start, i32 pes, i32 place,
                          socket forward, socket backward) {
  i32 first = cut(low, high, pes, place), end = cut(low, high, pes, place + 1);
  i32 size = end - first, at = start + place * size;

  ∀k in [0, size) to[at + k] = from[first + k];

  ∀k in [end, high) forward[] <- from[k];
  ∀sender in [0, place) {
    ∀k in [at - size, at) to[k] <- forward[];
    ∀k in [end, high) forward[] <- forward[];
    at -= size;
  }

  at += (place + 1) * size - 1;
  ∀k in [first - 1, low - 1, -1) backward[] <- from[k];
  ∀sender in [place + 1, pes) {
    ∀k in [at + size, at, -1) to[k] <- backward[];
    ∀k in [low, first) backward[] <- backward[];
    at += size;
  }
}
