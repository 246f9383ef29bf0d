// For each pair of numbers on `question`, send the first less the second on `answer`.
sp socket question, answer;

main {
  sp first <- question[];
  answer[] <- first;
}
