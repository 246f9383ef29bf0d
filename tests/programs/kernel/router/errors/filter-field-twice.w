socket s;
filter f[counter] = {.limit = 1, .limit = 2, .maxpass = 0, .socket = s};  // expect-error: bad-filter
