∀i in [0, 4, 0) print(i);  // expect-error: bad-size
