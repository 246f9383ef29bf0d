// Every PE sends each chunk of its vector to that chunk's owner. all_to_all.paint paints the routes,
// and chunks.w says which part of a vector is whose.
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
  i32 band = band_length(length), chunk = chunk_length(length);

  deal_line(values, spare, length, GRID_ROWS, own_row(), pass_up, pass_down);
  ∀row in [0, GRID_ROWS) {
    deal_line(&spare[row * band], &values[row * GRID_COLUMNS * chunk], band,
              GRID_COLUMNS, own_column(), pass_right, pass_left);
  }
}

// In each direction a PE sends all that it has for the PEs ahead, the nearest one's first. Then it
// takes the same from each PE behind it, nearest first: it keeps the first piece, and passes on the rest.
inline function deal_line(sp from[], sp to[], i32 length, i32 pes, i32 place,
                          socket forward, socket backward) {
  i32 first = cut(length, pes, place), end = cut(length, pes, place + 1), size = end - first;
  let k in [0, size);

  ∀k to[place * size + k] = from[first + k];
  if (pes > 1) {
    i32 piece = place * size;
    ∀j in [end, length) forward[] <- from[j];
    ∀sender in [0, place) {
      piece -= size;
      ∀k to[piece + k] <- forward[];
      ∀j in [end, length) forward[] <- forward[];
    }

    piece = place * size + size - 1;
    ∀j in [0, first) backward[] <- from[first - 1 - j];
    ∀sender in [place + 1, pes) {
      piece += size;
      ∀k to[piece - k] <- backward[];
      ∀j in [0, first) backward[] <- backward[];
    }
  }
}
