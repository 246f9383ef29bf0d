// What a filter drops gives no warning, so --strict lets it pass.
import id_registers, router_registers;
xp socket link;
xp got;
filter first[counter] = {.limit = 2, .maxpass = 0, .socket = link};

if (column_id[0] == 0) ∀i in [0, 6) link[] <- i; else assert(link[] + link[] == 3);
