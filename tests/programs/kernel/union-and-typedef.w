typedef union { sp real; u32 bits; struct { u16 low, high; }; } word_t;
typedef sp real_t, pair_t[2];
union u_t { xp a; u16 b; } u;
word_t w;
pair_t pair = {1, 2};
w.real = (real_t)pair[0];
u.a = -1;
assert(w.bits == 0x3f800000 && w.high == 0x3f80 && w.low == 0 && u.b == 65535);
