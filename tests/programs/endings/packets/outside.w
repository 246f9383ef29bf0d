// expect-status: fault
// expect-words: a packet on color `post` is addressed to PE (1, 0), outside the fabric of 1 × 2
u32 socket mail;  // expect-error: packet-address
mail[] <- (u32)1 << 20;
