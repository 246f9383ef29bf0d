xp a[8] = {1, 2, 3, 4, 5, 6, 7, 8}, b[8], t, half = 2, pitch = 2, y[4];
phase "plain" ∀i in [0, 4) b[i] = a[2 * i];    // expect-phase: plain 3
phase "stepped" ∀i in [0, 8, 2) b[i] = a[i];  // expect-phase: stepped 3

∀k in [0, 8, 2 * half) ∀j in [0, half) b[k + j] = a[k + j] + a[k + j + half];
print(b);  // expect-print: [4, 6, 3, 7, 12, 14, 7, 0]
∀i in [3, -1, -half) b[i * pitch] = 0;
print(b);  // expect-print: [4, 6, 0, 7, 12, 14, 0, 0]

∀i in [1, 8, 2) t = ∑ a[i];
∀j in [0, 2) ∀i in [3, 0, -half) y[i] = (∑ a[4 * j + i]) + 1;
print(t, y);  // expect-print: 20 [0, 9, 0, 13]
