sp grid[2][3];
struct p_t { xp n; } p = {1};
socket link;
function fill(sp s, sp rows[r=2][c=3]) -> sp { i in [0, 2) j in [0, 3) rows[i][j] = s; s += 1; return s; }
inline function total(sp a[], xp n) { sp t; i in [0, n) t = ∑ a[i]; return t; }
function bump(struct p_t copy) { copy.n++; return copy.n; }
function echo(socket s, sp x) { s[] <- x; return (sp)s[]; }
function sign(sp x) { if (x == 0) return 0; if (x < 0) return -0.5; return 1; }
function min(xp a, xp b) { return a + b; }
main {
  sp two = 2;
  assert(fill(two, grid) == 3 && two == 2);
  k in [0, 2) assert(total(grid[k], 3) == 6);
  assert(total(grid, 6) == 12 && bump(p) == 2 && p.n == 1 && echo(link, 4) == 4);
  assert(sign(-two) + sign(two) + sign(0) == 0.5 && min(1, 2) == 3);
}
