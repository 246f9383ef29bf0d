// A PE that waits at the top of an endless loop is at rest, so the run can still finish.
sp socket question, answer;

main {
  forever {
    sp first <- question[];
    sp second <- question[];
    answer[] <- first - second;
  }
}
