function bits(xp n) -> xp { xp count; while (n > 1) { n /= 2; count++; } return count; }
xp const SIZE = 1 << LEVELS;
xp above = LEVELS;
xp const LEVELS = bits(4);
sp a[SIZE];
∀k in [0, SIZE) a[k] = 1;
print(a, SIZE, above);  // expect-print: [1, 1, 1, 1] 4 2

// None of these arrays would fit.
function deep(xp levels) { if (levels > 2) { sp large[20000]; large[0] = 1; } }
if (LEVELS > 2) { sp large[20000]; large[0] = 1; }
deep(LEVELS);
{
  xp const fewer = LEVELS - 1;
  if (fewer > 2) { sp large[20000]; large[0] = 1; }
}
