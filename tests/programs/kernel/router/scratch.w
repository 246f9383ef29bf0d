sp zeros[2] address(0x7f00) = {0.0, 0.0};
xp last[2] address(0x7f06) = {5, 6};
u32 over address(0x7f06);
iterator blank = a in [0, ∞) b in [0, 2) zeros[b];
sp got[3] = {1, 1, 1};
∀k in [0, 3) got[k] = blank[];
print(got, over);  // expect-print: [0, 0, 0] 393221
