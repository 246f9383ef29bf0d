// expect-status: fault
// expect-words: with `--lenient`, such a write is dropped
sp v[4];
xp i = 4;
v[i] = v[0];  // expect-error: index-out-of-bounds
