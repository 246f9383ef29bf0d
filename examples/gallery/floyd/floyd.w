// All shortest paths in a graph, by Floyd and Warshall. Each PE holds a block of the distances.
//
// Step k lets paths go through vertex k, the pivot. It broadcasts column k of the matrix along the
// rows of PEs, and then row k along the columns. All these broadcasts share one color: each ends
// with a teardown, at which every PE gives its router the route of the next.
//
// No PE waits for the others to be ready. The teardown travels behind the data, so a route cannot
// change too early. Wavelets of a later broadcast come behind the teardown or at a port that the
// route does not accept, so they wait until their own route has been written.
xp param P, N, COLOR;
sp socket line;
import id_registers;
import router_registers;

sp distance[N][N];              // From the row's vertex to the column's; infinite with no path.
sp to_pivot[N], from_pivot[N];  // This block's share of column k, and of row k.
sp detour[N][N];

let i, j ∈ [0, N);

// The route of PE `me` of a line, which carries wavelets away from PE `root` in both directions.
function route(xp me, xp root, u16 from_low, u16 from_high, u16 to_low, u16 to_high) -> u16 {
  u16 bits = me == root ? FROM_C : TO_C | (root < me ? from_low : from_high);
  if (me <= root && me > 0)     bits |= to_low;
  if (me >= root && me < P - 1) bits |= to_high;
  return bits;
}

// The handler counts for itself, since the router may be ahead of the main thread or behind it.
i32 broadcasts_done;

#pragma teardown on
{
  broadcasts_done++;
  xp root = broadcasts_done / (2 * N);
  xp along_rows = broadcasts_done % 2 == 0;
  if (along_rows) route_of[COLOR] = route(column_id[0], root, FROM_L, FROM_R, TO_L, TO_R);
  else            route_of[COLOR] = route(row_id[0], root, FROM_D, FROM_U, TO_D, TO_U);
}

// Gives the root's values to every PE of its line.
function broadcast(sp values[N], xp me, xp root) {
  if (me == root) {
    ∀i line[] ← values[i];
    line[] ← control(TEARDOWN);
  } else {
    ∀i values[i] ← line[];
  }
}

main {
  // The pivot is vertex number root * N + k.
  ∀root ∈ [0, P) ∀k ∈ [0, N) {
    phase "along rows" {
      if (column_id[0] == root) ∀i to_pivot[i] ← distance[i][k];
      broadcast(to_pivot, column_id[0], root);
    }
    phase "along columns" {
      if (row_id[0] == root) from_pivot = distance[k];
      broadcast(from_pivot, row_id[0], root);
    }
    phase "relax" {
      ∀i, j detour[i][j] ← to_pivot[i] + from_pivot[j];
      ∀i, j distance[i][j] ← min(distance[i][j], detour[i][j]);
    }
  }
}
