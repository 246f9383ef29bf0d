// What each PE runs: it squares its own values, and passes them to its right-hand neighbour.
xp param W, N;              // The layout gives these.
sp socket link;             // Receives from the left and sends to the right.
import id_registers;        // column_id[0] is this PE's x.

sp own[N];
sp received[N];

main {
  forall k in [0, N) {
    if (column_id[0] < W - 1)  link[] <- own[k] * own[k];
    if (column_id[0] > 0)      received[k] <- link[];
  }
}
