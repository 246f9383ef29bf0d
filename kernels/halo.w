// Halo exchange: each PE gives the edges of its block to its four neighbours, and takes theirs.
//
// A socket is named after the way its wavelets travel. A PE sends on `rightward` to its right-hand
// neighbour, and receives on it from its left-hand one. halo.paint has the routes.

xp param BX, BY;  // The block's columns and rows, without the halo.

sp socket rightward, leftward, upward, downward;

// Each transfer runs as a microthread of its own. Done one after another, the sends would fill the
// queues before any PE began to receive, and a large block would deadlock.
function exchange_halo(sp block[BY + 2][BX + 2]) {
  let i in [1, BY + 1);
  let j in [1, BX + 1);

  parallel {
    ∀i rightward[] <- block[i][BX];
    ∀i leftward[] <- block[i][1];
    ∀j upward[] <- block[BY][j];
    ∀j downward[] <- block[1][j];

    ∀i block[i][0] <- rightward[];
    ∀i block[i][BX + 1] <- leftward[];
    ∀j block[0][j] <- upward[];
    ∀j block[BY + 1][j] <- downward[];
  }
}
