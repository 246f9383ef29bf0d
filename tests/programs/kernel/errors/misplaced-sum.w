sp a[2], t;
i in [0, 2) t = 2 * ∑ a[i];  // expect-error: misplaced-sum
