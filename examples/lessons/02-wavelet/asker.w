// Sends pairs of numbers, and keeps the answer to each.
sp socket question, answer;
sp pairs[3][2];
sp answers[3];

main {
  forall k in [0, 3) {
    question[] <- pairs[k][0];
    question[] <- pairs[k][1];
    answers[k] <- answer[];
  }
}
