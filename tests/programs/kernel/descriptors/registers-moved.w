// An array that only reaches into the registers does not follow them when a large memory moves them.
// tune: core.memory_words=49152
u16 words[256] address(0x7b00);  // expect-warning: registers-moved
main { words[0x30] = 1; }
