struct pair { sp x; xp n; };
function make(sp x, xp n) -> struct pair {
  if (n < 0) return {0, 0};
  struct pair made = {x, n};
  return made;
}
function swapped(pair p) { return make(p.n, p.x); }

pair p = make(2, 3), list[2];
p = swapped(p);
assert(p.x == 3 && p.n == 2);
i in [0, 2) list[i] = make(7, i - 1);
assert(list[0].x == 0 && list[1].x == 7);
