xp const A = 200, B = 200, cells = A * B;
i32 const total = A * B;
u16 quarter[A * B / 4];
i32 passes;
i in [0, cells) passes += 1;
quarter[9999] = 1;
assert(passes == 40000 && total == 40000);
