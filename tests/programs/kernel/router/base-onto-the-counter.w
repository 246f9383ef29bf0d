import arch_hdr;
xp where = CE_TSC_ADDR, control_at = CE_PERF_CNTR_CTRL_ADDR;
xp clock[3], mode[1], before[3], after[3];
clock.base = where;
mode.base = control_at;
mode[0] = mode[0] | 12;
∀k in [0, 3) before[k] = clock[k];
∀k in [0, 3) after[k] = clock[k];
assert(mode[0] == 12 && after[0] > before[0] && after[1] == 0);
