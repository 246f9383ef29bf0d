xp param N = 16;
function bits(xp n) -> xp {
  xp count;
  while (n > 1) { n /= 2; count++; }
  return count;
}
function triangle(xp n) -> i32 {
  xp terms[16];
  ∀i in [n, 0, -1) terms[i] = i;
  ∀i in [0, n + 1) return ∑ terms[i];
}
function last_of(xp n) -> xp { xp local[n]; local[n - 1] = 7; return local[n - 1]; }

sp early[LEVELS + 1];
xp const LEVELS = bits(N);
xp const sizes[2] = {2, bits(N * 2)};
xp param DEPTH = triangle(bits(8));
xp a[triangle(LEVELS)], b[sizes[1]], c[DEPTH] bank(bits(4)), d[1] address(triangle(4) * 100);

print(early, a);  // expect-print: [0, 0, 0, 0, 0] [0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
print(b, c);      // expect-print: [0, 0, 0, 0, 0] [0, 0, 0, 0, 0, 0]
assert(LEVELS == 4 && d.base == 1000 && c.base % 8 == 2 && last_of(bits(N)) == 7);
