// expect-status: fault
// expect-words: a descriptor that names nothing is used on PE (0, 0)
sp stream from;
sp x;
x = from[];  // expect-error: bad-descriptor
