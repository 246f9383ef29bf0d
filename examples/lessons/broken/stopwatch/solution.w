// One word of the counter wraps every 65,536 cycles. Two last for seconds.
import arch_hdr;
u32 counter address(CE_TSC_ADDR);
u16 counter_control address(CE_PERF_CNTR_CTRL_ADDR);

i32 const PASSES = 100000;
sp x;
xp plausible;

function now() -> u32 { return counter; }

main {
  counter_control = 4;  // Starts the counter.
  u32 start = now();
  phase "work" forall k in [0, PASSES) x = 0.5 * x + 1;
  u32 elapsed = now() - start;

  print("the work took", elapsed, "cycles");
  plausible = elapsed >= PASSES;
}
