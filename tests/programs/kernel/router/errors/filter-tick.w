socket s;
filter f[counter] = {.limit = 1, .maxpass = 0, .tick = control, .socket = s};  // expect-error: unsupported
