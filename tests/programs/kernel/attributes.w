#pragma unroll  // expect-note: ignored-attribute
sp a[2] [[aligned(4), hot]];  // expect-note: ignored-attribute
[[unroll=2]] i in [0, 2) a[i] = 1;  // expect-note: ignored-attribute
assert(a[1] == 1);
