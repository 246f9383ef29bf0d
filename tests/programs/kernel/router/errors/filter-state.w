socket s;
filter f[counter] = {.limit = 1, .maxpass = 0, .state = 1, .socket = s};  // expect-error: unsupported
