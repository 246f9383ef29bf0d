// Counts the items that the PEs of a grid hold between them.
import scalar_allreduce;

sp items = 1, count;
xp place[2];  // This PE's x and y.

main {
  count = allreduce(items);
  place = {column_id[0], row_id[0]};
}
