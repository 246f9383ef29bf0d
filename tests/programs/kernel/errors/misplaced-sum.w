sp a[2], t;
i in [0, 2) while (t < 1) t = ∑ a[i];  // expect-error: misplaced-sum
