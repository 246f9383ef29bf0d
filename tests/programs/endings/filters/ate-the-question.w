// expect-status: deadlock
// expect-words: cause: a circle of one wait
// expect-words: kept 1 wavelet and dropped 1
xp socket link, other;
xp got;
filter first[counter] = {.limit = 2, .maxpass = 0, .socket = link};

∀i in [0, 3) {
  link[] <- i;
  got = link[];
}
