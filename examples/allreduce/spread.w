// The mean and the variance of samples that lie all over a grid, found by every PE.

import "collectives/collectives";

xp param SAMPLES;  // On each PE.

sp samples[SAMPLES];
sp mean, variance;

main {
  let k in [0, SAMPLES);
  sp sums[2];

  // One call can carry several sums: here the samples' total and their count.
  ∀k sums[0] = ∑ samples[k];
  sums[1] = SAMPLES;
  phase "mean" allreduce_sum(sums, 2);
  sp count = sums[1];
  mean = sums[0] / count;

  // The next call uses the same routes, and may have another length.
  sp deviations[SAMPLES];
  ∀k deviations[k] = samples[k] - mean;
  ∀k sums[0] = ∑ deviations[k] * deviations[k];
  phase "variance" allreduce_sum(sums, 1);
  variance = sums[0] / count;
}
