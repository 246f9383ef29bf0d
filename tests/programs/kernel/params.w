// params: A=3 X=0.5 BIG=70000
xp param A, K = A + 1;
param sp X;
sp param Y = 1/4;
u32 param BIG;
xp const pitch = A + 2;
sp m[A * pitch];
m[14] = X + Y;
assert(K == 4 && m[14] == 0.75 && BIG == 70000);
