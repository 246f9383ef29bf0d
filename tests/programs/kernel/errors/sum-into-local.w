sp a[2];
i in [0, 2) { sp t; t = ∑ a[i]; }  // expect-error: misplaced-sum
