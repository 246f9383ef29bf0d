typedef struct { sp re, im; } complex;
function times(complex a, complex b) -> complex {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
function plus(complex a, complex b) {
  complex total = {a.re + b.re, a.im + b.im};
  return total;
}
complex z = {0, 1}, c = {1, 1};
z = plus(times(z, z), times(c, c));
assert(z.re == -1 && z.im == 2 && times(c, z).re + plus(c, z).im == 0);
plus(z, z);

struct span;
struct span { complex from, to; xp tag; };
struct span whole = {z, plus(z, c), 5};
whole = {whole.to, whole.from};
assert(whole.from.im == 3 && whole.to.im == 2 && whole.tag == 0);
complex counted[] = {c, 5, 6, z}, three[3] = counted;
i in [0, 2) three[i] = i ? c : z;
assert(three[0].re == -1 && three[1].re == 1 && three[2].im == 2 && counted[1].im == 6);

struct row { sp cells[2]; xp count; };
xp calls;
function next_row() -> row { calls++; return {{calls, 2 * calls}, 2}; }
function last(sp cells[], xp count) { return cells[count - 1]; }
assert(next_row().cells[1] == 2 && last(next_row().cells, 2) == 4 && calls == 2);
row flat[] = {1, 2, 3, 4, 5, 6}, two[2] = flat;
main {
  sp negated[2] -= {1, 2};
  assert(two[1].count == 6 && negated[1] == -2);
}
