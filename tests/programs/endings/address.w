// expect-status: fault
sp v[4], view[4];
view.base = v.base + 9000;
view[0] = 1;  // expect-error: address-out-of-bounds
