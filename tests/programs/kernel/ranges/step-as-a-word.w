∀i in [0, 4) step 2 print(i);  // expect-error: syntax
