// Arithmetic is done on registers. What lies in memory takes a load or a store of its own.
// tune: scalar.divide=100
sp x = 1, y = 2, a[4];
xp j, k;
u32 wide;
struct { sp f; } p;
phase "registers" x = x + y;          // expect-phase: registers 1
phase "two loads" x = a[0] + a[1];    // expect-phase: two loads 3
phase "field" x = p.f + y;            // expect-phase: field 2
phase "result stored" a[0] = x + y;   // expect-phase: result stored 2
phase "widened" wide = j + k;         // expect-phase: widened 1

// A load or a store is the copy itself.
phase "copy" x = y;                   // expect-phase: copy 1
phase "load" x = a[0];                // expect-phase: load 1
phase "store" a[0] = x;               // expect-phase: store 1
phase "load and store" a[0] = a[1];   // expect-phase: load and store 2
phase "set" x = 1.5;                  // expect-phase: set 1
phase "set and store" a[0] = 1.5;     // expect-phase: set and store 2

// Only some constants fit in the instruction.
phase "seven" k = k + 7;              // expect-phase: seven 1
phase "eight" k = k + 8;              // expect-phase: eight 2
phase "power of two" x = x * 0.25;    // expect-phase: power of two 1
phase "other float" x = x * 3;        // expect-phase: other float 2
phase "folded" x = x * (3 + 1.0);     // expect-phase: folded 1

phase "division" x = x / y;           // expect-phase: division 100
phase "by a constant" x = x / 3;      // expect-phase: by a constant 2
