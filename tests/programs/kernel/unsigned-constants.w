// Hashes and masks wrap at compile time as they do at run time.
u32 const ALL = ~0, HALF = ALL / 2, SEED = 12345, HASH = (SEED * 1103515245 + 12345) >> 16;
assert(HALF == 0x7fffffff && HASH == 54236 && ~0u >> 4 == 0x0fffffff);

u32 const WORD = 0x12345678;
u16 const LOW = WORD, TOP = -1;
u32 const BACK = LOW;
u16 const MIDDLE = TOP / 2;
assert(BACK == 0x5678 && MIDDLE == 32767);

xp table[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
function slot(u16 key, i32 skip) { return table[(key * 40503 >> 12) + skip]; }
u16 three = 3;
xp one = 1;
assert(slot(three, 0) == 13 && slot(3, 0) == 13 && slot(3, one) == 14);

u16 const A = 300;
xp const B = -200;
sp part[A * A / 1000];
i32 const BELOW = B * -B;
part[89] = 1;
assert(BELOW == -40000);
