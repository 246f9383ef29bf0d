// The exchange of halo.w, over the same routes, without its eight microthreads and its shore.
//
// A PE on the grid's edge neither sends nor receives on that side, and its halo there keeps the
// zeros that it started with.

xp param W, H;       // The grid's columns and rows of PEs. With no shore, the first is at (0, 0).
xp param BX, BY;     // The block's columns and rows, without the halo.
xp param SHORE = 0;  // 1 if there is a shore after all, so that every side has a neighbour.

sp socket rightward, leftward, upward, downward;

import id_registers;  // row_id and column_id

// How many values cross each side. An empty range skips a transfer with no branch to pay for.
xp left = SHORE ? BY : BY * (column_id[0] > 0);
xp right = SHORE ? BY : BY * (column_id[0] < W - 1);
xp below = SHORE ? BX : BX * (row_id[0] > 0);
xp above = SHORE ? BX : BX * (row_id[0] < H - 1);

// A grid one PE wide or high needs no code and no queues for that direction.
xp const ALONG_X = SHORE || W > 1, ALONG_Y = SHORE || H > 1;

inline function send_edges(sp block[BY + 2][BX + 2]) {
  if (ALONG_X) ∀i in [0, right) rightward[] <- block[i + 1][BX];
  if (ALONG_X) ∀i in [0, left) leftward[] <- block[i + 1][1];
  if (ALONG_Y) ∀j in [0, above) upward[] <- block[BY][j + 1];
  if (ALONG_Y) ∀j in [0, below) downward[] <- block[1][j + 1];
}

inline function receive_halo(sp block[BY + 2][BX + 2]) {
  if (ALONG_X) ∀i in [0, left) block[i + 1][0] <- rightward[];
  if (ALONG_X) ∀i in [0, right) block[i + 1][BX + 1] <- leftward[];
  if (ALONG_Y) ∀j in [0, below) block[0][j + 1] <- upward[];
  if (ALONG_Y) ∀j in [0, above) block[BY + 1][j + 1] <- downward[];
}

// A short edge fits in the queues and buffers between two cores, so it needs no microthread. A
// long one must be received while it is sent.
inline function exchange_halo(sp block[BY + 2][BX + 2]) {
  xp const short_edge = 8;

  if (BX <= short_edge && BY <= short_edge) {
    send_edges(block);
    receive_halo(block);
  } else parallel {
    send_edges(block);
    receive_halo(block);
  }
}
