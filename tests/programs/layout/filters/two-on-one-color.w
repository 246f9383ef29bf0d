sp socket a, b;
filter one[counter] = { .limit = 1, .maxpass = 0, .tick = wavelet, .socket = a };
filter two[counter] = { .limit = 2, .maxpass = 0, .tick = wavelet, .socket = b };  // expect-error: filter-conflict
main { sp x = a[]; x = b[]; }
