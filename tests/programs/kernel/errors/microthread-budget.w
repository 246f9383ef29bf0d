xp n[9];
parallel {
  n[0]++; n[1]++; n[2]++; n[3]++; n[4]++; n[5]++; n[6]++; n[7]++;
  n[8]++;  // expect-error: microthread-budget
}
