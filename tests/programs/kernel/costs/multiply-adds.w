// A multiply-add is one instruction only among plain variables and elements.
sp x, y, z, a[1];
phase "variables" x = z - x * y;                // expect-phase: variables 1
phase "element" x = a[0] * y + z;               // expect-phase: element 2
phase "constant factor" x = x * 2 + z;          // expect-phase: constant factor 1
phase "constant addend" x = x * y + 1;          // expect-phase: constant addend 2
phase "computed factor" x = (x + y) * y + z;    // expect-phase: computed factor 3
phase "computed addend" x = x * y + z * z;      // expect-phase: computed addend 3
