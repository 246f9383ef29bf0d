forever parallel { break; }  // expect-error: misplaced-jump
