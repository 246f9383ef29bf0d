socket plain;
sp socket typed;
xp n = -2;
wv:plain[] <- 1.5;
sp:plain[] <- n;
wv:typed[] <- n;
assert((sp)plain[] == 1.5 && (sp)plain[] == -2 && (u32)typed[] == 0xfffe);
