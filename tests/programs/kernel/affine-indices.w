xp pitch = 4, planes = 2, start = 1;
u32 shift = 1;
xp v[24], w[24], slow[24];
i in [0, 24) v[i] = i;  // expect-note: scalar-loop
let p in [0, 2), r in [1, 3), c in [0, pitch);
∀p ∀r ∀c w[(p * planes + r - 1) * pitch + c] = v[23 - (r << 2) - c + start * 2 - shift] + pitch;
[[scalar]] ∀p ∀r ∀c slow[(p * planes + r - 1) * pitch + c] = v[23 - (r << 2) - c + start * 2 - shift] + pitch;
i in [0, 24) assert(w[i] == slow[i]);
assert(w[0] == 24 && w[15] == 17);
u16 top = 65535;
assert(v[top + 3] == 2);
