sp a[2], t;
i in [0, 2) t = a[i] / ∑ a[i];  // expect-error: misplaced-sum
