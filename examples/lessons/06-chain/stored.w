// As chain.w, but each PE takes in the whole vector before it passes any on.
xp param W, N;
sp socket link;
import id_registers;

sp part[N];

main {
  let k in [0, N);
  if (column_id[0] > 0)      forall k part[k] += link[];
  if (column_id[0] < W - 1)  forall k link[] <- part[k];
}
