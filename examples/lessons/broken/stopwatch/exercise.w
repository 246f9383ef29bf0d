// Times a loop with the PE's own cycle counter: 48 bits in three words, the low one first.
import arch_hdr;
u16 counter[3] address(CE_TSC_ADDR);
u16 counter_control address(CE_PERF_CNTR_CTRL_ADDR);

i32 const PASSES = 100000;
sp x;
xp plausible;

function now() -> u16 { return counter[0]; }

main {
  counter_control = 4;  // Starts the counter.
  u16 start = now();
  phase "work" forall k in [0, PASSES) x = 0.5 * x + 1;
  u16 elapsed = now() - start;

  print("the work took", elapsed, "cycles");
  plausible = elapsed >= PASSES;
}
