sp a[1024], b[1024], c[1024], d[1024], v[8][8];
struct { sp f; } p;
xp n = 100;
phase "three" i in [0, 1024) d[i] = a[i] + b[i] + c[i];  // expect-phase: three 4098
phase "field" i in [0, 8) j in [0, 8) v[i][j] += p.f;  // expect-phase: field 362
phase "while" while (n > 0) { a[n] = 1; n--; }  // expect-phase: while 903
