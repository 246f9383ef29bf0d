socket s;
filter f[counter] = {.limit = 1, .socket = s};  // expect-error: bad-filter
