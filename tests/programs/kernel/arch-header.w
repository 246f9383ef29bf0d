import arch_hdr;
u16 tsc[3] address(CE_TSC_ADDR);
u16 control[1] address(CE_PERF_CNTR_CTRL_ADDR);
u32 low address(CE_TSC_ADDR);
u16 stamp[3];
control[0] = 4;
assert(control[0] == 4);
u16 before = tsc[0];
k in [0, 3) stamp[k] = tsc[k];  // expect-note: scalar-loop
assert(stamp[0] > before && stamp[1] == 0 && low > stamp[0]);
