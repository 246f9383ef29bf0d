socket s;
filter f = {.limit = 1, .maxpass = 0, .socket = s};  // expect-error: bad-filter
