xp socket in, out;
xp got, row[2];
main {
  out[] <- 41;
  got <- in[];
  got += row[got];   // Out of bounds, which a lenient run reads as 0.
}
