socket s;
filter f[counter] = {.limit = -1, .maxpass = 0, .socket = s};  // expect-error: bad-filter
