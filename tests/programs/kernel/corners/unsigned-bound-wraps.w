u32 const ALL = ~0;
xp passes;
∀i in [0, ALL + 3) passes += 1;
assert(passes == 2);
