sp small[100];
sp large[12200];  // expect-error: memory-budget
