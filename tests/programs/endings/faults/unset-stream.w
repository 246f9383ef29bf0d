// expect-status: fault
// expect-words: `from` is used while it names nothing, on PE (0, 0)
sp stream from;
sp x;
x = from[];  // expect-error: bad-descriptor
