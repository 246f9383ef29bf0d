sp socket in;
sp answer;

main {
  print("waiting");
  answer <- in[];
  print("received", answer);
}
