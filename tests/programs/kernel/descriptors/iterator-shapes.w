struct cell { xp tag; sp mass; };
struct cell cells[3] = {{1, 0.5}, {2, 1.5}, {3, 2.5}};
xp m[2][3] = {1, 2, 3, 4, 5, 6}, got[6];
sp one = 1, total;
function width() -> xp { return 3; }
iterator masses = ∀k in [0, 3) cells[k].mass;
iterator columns = ∀j in [0, width()) ∀i in [0, 2) m[i][j];
iterator ones = ∀k in [0, ∞) one;

∀k in [0, 3) total = ∑ masses[] * ones[];
∀k in [0, 6) got[k] = columns[];
print(total, got);  // expect-print: 4.5 [1, 4, 2, 5, 3, 6]

// A local one starts again each time it is declared, and passes by reference.
function take(iterator from) -> xp { return from[]; }
function second(xp row[]) -> xp { iterator it = ∀k in [0, 3) row[k]; take(it); return it[]; }
∀pass in [0, 2) assert(second(m[1]) == 5 && second(&m[0][1]) == 3);
