sp a[2], t;
i in [0, 2) if (a[i] > 0) t = ∑ a[i];  // expect-error: misplaced-sum
