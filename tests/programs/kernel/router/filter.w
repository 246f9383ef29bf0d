xp socket all, late;
xp param PERIOD = 4;
filter two_of_four[counter] = {.limit = PERIOD - 1, .maxpass = 1, .tick = wavelet, .socket = all};
filter all[counter] = {.socket = late, .state = 64, .maxpass = 0, .limit = 2};
xp sent[9] = {0, 1, 2, 3, 4, 5, 6, 7, 8}, a[5], b[3];
parallel {
  ∀k in [0, 9) all[] <- sent[k];
  ∀k in [0, 9) late[] <- sent[k];
  ∀k in [0, 5) a[k] = all[];
  ∀k in [0, 3) b[k] = late[];
}
print(a, b);  // expect-print: [0, 1, 4, 5, 8] [2, 5, 8]
