socket s;
filter f[range] = {.limit = 1, .maxpass = 0, .socket = s};  // expect-error: unsupported
