// Gives a vector to both neighbours, and takes theirs.
xp param W, N;
sp socket rightward, leftward;
import id_registers;

sp mine[N], from_left[N], from_right[N];

main {
  let k in [0, N);
  if (column_id[0] < W - 1)  forall k rightward[] <- mine[k];
  if (column_id[0] > 0)      forall k leftward[] <- mine[k];
  if (column_id[0] > 0)      forall k from_left[k] <- rightward[];
  if (column_id[0] < W - 1)  forall k from_right[k] <- leftward[];
}
