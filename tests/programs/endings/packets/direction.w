// expect-words: a packet to PE (0, 1) has the direction 0x0 where it needs 0x40, for a higher y
u32 socket mail;  // expect-warning: packet-direction
xp y[1] address(0x7c45);
u32 header = 1 << 8;
if (y[0] == 0) mail[] <- header; else assert(mail[] == header);
