socket a, b, c, d, e, f, g;
filter on_a[counter] = {.limit = 1, .maxpass = 0, .socket = a};
filter on_b[counter] = {.limit = 1, .maxpass = 0, .socket = b};
filter on_c[counter] = {.limit = 1, .maxpass = 0, .socket = c};
filter on_d[counter] = {.limit = 1, .maxpass = 0, .socket = d};
filter on_e[counter] = {.limit = 1, .maxpass = 0, .socket = e};
filter on_f[counter] = {.limit = 1, .maxpass = 0, .socket = f};
filter on_g[counter] = {.limit = 1, .maxpass = 0, .socket = g};  // expect-error: filter-budget
