// expect-status: deadlock
// expect-words: for packets, give the routers `mp(region bank)`
// expect-words: cause: PE (0, 0) does not forward the packets of color `post`: the layout gives it no `mp`
u32 socket mail;
u32 got;

mail[] <- (u32)0;  // expect-warning: wavelets-unrouted
got = mail[];
