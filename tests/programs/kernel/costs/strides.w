// A group is only as wide as the number of banks that its stride visits. There are eight.
// tune: compiler.descriptor_load=0
sp a[256], t;
xp n[640], k;
let i in [0, 64);
phase "next" ∀i a[i] = t;                  // expect-phase: next 16
phase "backward" ∀i a[63 - i] = t;         // expect-phase: backward 16
phase "four words" ∀i a[2 * i] = t;        // expect-phase: four words 32
phase "six words" ∀i a[3 * i] = t;         // expect-phase: six words 16
phase "eight words" ∀i a[4 * i] = t;       // expect-phase: eight words 64
phase "source" ∀i a[i] = a[4 * i];         // expect-phase: source 64
phase "two words" ∀i n[2 * i] = k;         // expect-phase: two words 16
phase "three words" ∀i n[3 * i] = k;       // expect-phase: three words 8

// One word short of a round of the banks, or one beyond it, allows two.
phase "seven words" ∀i n[7 * i] = k;       // expect-phase: seven words 32
phase "nine words" ∀i n[9 * i] = k;        // expect-phase: nine words 32

// A stride that only the run knows counts as one element. It takes three operations to set up.
k = 4;
phase "unknown" ∀i a[k * i] = t;           // expect-phase: unknown 19
