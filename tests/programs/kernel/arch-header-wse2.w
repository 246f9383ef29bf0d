// machine: wse2
import arch_hdr;
assert(CE_TSC_ADDR == 0x7f18 && CE_PERF_CNTR_CTRL_ADDR == 0x7f1e);
