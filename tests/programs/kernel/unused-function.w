function spare() { unknown = 1; }  // expect-note: unused-function
