// Only the cast that stands on the read picks how its bits are read. Any further one converts.
socket s;
xp socket counts;
xp const ONE = 1;
xp none;
s[] <- 7;
s[] <- 7.5;
assert((sp)(xp)s[] == 7 && (u32)(sp)s[] == 7);
counts[] <- 7;
assert((sp)(counts[] * ONE) == 7);

s[] <- 0x10002;
s[] <- 3;
wv w = {s[], s[]};
assert(bitcast(u32, w) == 0x30002);

s[] <- 2.5;
sp picked = none ? none : s[];
assert(picked == 2.5);
