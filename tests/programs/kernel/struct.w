struct p_t { sp tol; xp limit; };
struct p_t p = {0.5, 3}, list[2];
struct { xp flag; sp value; struct p_t inner; xp more[3]; } outer = {.value = 2, .inner = {1, 4}};
assert(&list[1] - &list[0] == 4 && &outer.value - &outer == 2);
list[1] = p;
p = {p.limit, 8};
assert(list[1].tol == 0.5 && list[1].limit == 3 && p.tol == 3 && p.limit == 8);
k in [0, 3) outer.more[k] = outer.inner.limit;  // expect-note: scalar-loop
assert(outer.more[2] == 4 && outer.value == 2 && outer.flag == 0);
