// The exercise, beside a thread that stops the cycle counter when it is told to.
import exercise;
import arch_hdr;

u16 socket halt;
u16 halt_control address(CE_PERF_CNTR_CTRL_ADDR);

forever halt_control <- halt[];
