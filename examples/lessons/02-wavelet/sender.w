sp socket out;

main {
  print("sending");
  out[] <- 42;
  print("sent");
}
