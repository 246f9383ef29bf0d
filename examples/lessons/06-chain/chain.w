// Adds up a vector from each PE of a row. The last PE gets the sum.
xp param W, N;
sp socket link;
import id_registers;

sp part[N];

main {
  let k in [0, N);
  if (column_id[0] == 0)          forall k link[] <- part[k];
  else if (column_id[0] < W - 1)  forall k link[] <- link[] + part[k];
  else                            forall k part[k] += link[];
}
