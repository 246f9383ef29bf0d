// expect-status: fault
sp a[4];
function third(sp v[]) { return v[2]; }  // expect-error: index-out-of-bounds
print(third(&a[2]));
