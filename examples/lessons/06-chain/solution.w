// A prefix sum. Passing each element on as it comes keeps all the PEs at work together.
xp param W, N;
sp socket link;
import id_registers;

sp part[N];
sp before[N];

main {
  forall k in [0, N) {
    if (column_id[0] > 0)      before[k] <- link[];
    if (column_id[0] < W - 1)  link[] <- before[k] + part[k];
  }
}
